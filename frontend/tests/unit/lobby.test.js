import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isRestricted, nextMoment, offerAt, waitInLine } from '../../src/shop/sale/phase.js';

const START = Date.parse('2030-01-01T12:00:00Z');
const at = (seconds) => START + 1000 * seconds;
const instant = (seconds) => new Date(at(seconds)).toISOString();
const variant = { id: 'v', total_stock: 100, available: 100 };
const sale = {
  mode: 'fair_start',
  status: 'upcoming',
  lobby_seconds: 600,
  starts_at: instant(0),
  draw_at: instant(0),
  ends_at: instant(3600),
  waiting_list: true,
  variants: [variant],
};
const drawn = { ...sale, status: 'live', drawn_at: instant(1) };

test('a fair start offers its lobby until the start, then its line, and then what is left', () => {
  const seen = (it, seconds) => [
    nextMoment(it, at(seconds))?.kind,
    offerAt(it, variant, 1, at(seconds)),
  ];
  assert.deepEqual(seen(sale, -601), ['lobby', 'upcoming']);
  assert.deepEqual(seen(sale, -600), ['starts', 'lobby']);
  assert.deepEqual(seen({ ...sale, paused: true }, -1), ['starts', 'paused']);
  assert.deepEqual(seen(sale, 0), ['ends', 'join']);
  assert.deepEqual(seen(drawn, 2), ['ends', 'buy']);
});

test('a crowd asks seldom, but whoever may be about to win asks soon', () => {
  const wait = (it, position, seconds) =>
    waitInLine(it, { variant_id: 'v', position }, at(seconds));
  assert.equal(wait(sale, undefined, -5), 60_000);
  assert.equal(wait(drawn, 100, 2), 1500);
  assert.equal(wait(drawn, 1, 60), 5000);
  const places = Array.from({ length: 100_000 }, (_, n) => n + 1);
  const perSecond = places.reduce((sum, place) => sum + 1000 / wait(drawn, place, 60), 0);
  assert.ok(perSecond < 2000, `${perSecond}`);
});

test('no invitation is asked for if the sale opens to everyone before anyone can take part', () => {
  assert.equal(isRestricted({ ...sale, open_to_all_at: instant(-600) }, at(-900)), false);
  assert.equal(isRestricted({ ...sale, open_to_all_at: instant(60) }, at(59)), true);
  assert.equal(isRestricted({ ...sale, open_to_all_at: instant(60) }, at(60)), false);
});
