// The server and its gate are tested on the same cases.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { statusAt } from '../../src/shop/sale/phase.js';

const cases = new URL('../../../backend/tests/cases/sale_status.json', import.meta.url);

test('a page that was loaded before the start works out the status as the server does', () => {
  const now = Date.parse('2030-01-01T12:00:00Z');
  const at = (minutes) => new Date(now + minutes * 60_000).toISOString();
  for (const one of JSON.parse(readFileSync(cases, 'utf8'))) {
    const published = one.paused ? 'paused' : 'upcoming';
    const sale = {
      status: one.published ? published : 'draft',
      paused: one.paused,
      starts_at: at(one.starts_in_minutes),
      ends_at: at(one.ends_in_minutes),
    };
    assert.equal(statusAt(sale, now), one.status, JSON.stringify(one));
  }
});
