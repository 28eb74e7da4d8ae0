/** @import { Sale } from '#api' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { movedBefore, withItem, without } from '../../src/admin/catalog/list-changes.js';
import { immediateEffect, isFarAbove } from '../../src/admin/sales/consequences.js';

const hour = (/** @type {number} */ hours) => new Date(hours * 3_600_000).toISOString();

test('an edit that moves a published sale’s time into the past has its gravest effect named', () => {
  const now = Date.parse(hour(10));
  const sale = /** @type {Sale} */ ({
    published: true,
    mode: 'first_come',
    lobby_seconds: 7200,
    starts_at: hour(11),
    ends_at: hour(20),
  });
  const running = { ...sale, starts_at: hour(5) };
  const effects = [
    immediateEffect(sale, { starts_at: hour(9) }, now),
    immediateEffect(sale, { starts_at: hour(8), ends_at: hour(9) }, now),
    immediateEffect(sale, { mode: 'fair_start' }, now),
    immediateEffect({ ...running, mode: 'draw', draw_at: hour(15) }, { draw_at: hour(9) }, now),
    immediateEffect(running, { open_to_all_at: hour(9) }, now),
  ];
  assert.deepEqual(effects, ['start', 'end', 'lobby', 'draw', 'openToAll']);
  assert.equal(immediateEffect(sale, { starts_at: hour(12) }, now), undefined);
  assert.equal(immediateEffect(running, { price: 1, starts_at: undefined }, now), undefined);
  assert.equal(
    immediateEffect({ ...sale, published: false }, { starts_at: hour(9) }, now),
    undefined,
  );
});

test('a price is far above a list price only if there is one', () => {
  assert.deepEqual(
    [isFarAbove(150, 100), isFarAbove(151, 100), isFarAbove(151, 0)],
    [false, true, false],
  );
});

test('a change to a home page list keeps what is new in it, and is safe to repeat', () => {
  const [a, b, c] = [{ name: 'A' }, { name: 'B' }, { name: 'C' }];
  const asTyped = { name: ' B ', link_url: undefined };
  assert.deepEqual(withItem([a], b), [a, b]);
  assert.deepEqual(withItem([a, b], asTyped), [a, b]);
  assert.deepEqual(withItem([c, a], b, a), [c, b]);
  assert.deepEqual(withItem([c, b], b, a), [c, b]);
  assert.equal(withItem([c], b, a), undefined);
  assert.deepEqual(without(without([a, b, c], b), b), [a, c]);
  assert.deepEqual(movedBefore([a, b, c], c, b), [a, c, b]);
  assert.deepEqual(movedBefore([a, c, b], c, b), [a, c, b]);
  assert.equal(movedBefore([a, b], c, b), undefined);
});
