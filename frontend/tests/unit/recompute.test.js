import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { recompute } from '../../src/shop/sale/recompute.js';

const sha256 = (/** @type {string} */ text) => createHash('sha256').update(text).digest('hex');
const draw = { seed: 'seed', commitment: sha256('seed') };
const ids = Array.from({ length: 20 }, (_, n) => `purchase-${n}`).sort((a, b) =>
  sha256(`seed:${a}`) < sha256(`seed:${b}`) ? -1 : 1,
);

/** @param {string[]} order */
function pages(order) {
  const entries = order.map((purchase_id, place) => ({ purchase_id, rank: place + 1 }));
  return [entries.slice(0, 10), entries.slice(10)];
}

test('an honest draw checks out, and gives the buyer’s rank', async () => {
  assert.deepEqual(await recompute(draw, pages(ids), ['other', ...ids.slice(12, 13)]), {
    count: 20,
    ranks: [13],
    excluded: [],
  });
});

test('another seed, a swap across pages and a repeated entry are all caught', async () => {
  assert.equal((await recompute({ ...draw, seed: 'other' }, pages(ids))).fault, 'seed');
  const swapped = ids.toSpliced(9, 2, ...ids.slice(9, 11).reverse());
  assert.deepEqual(await recompute(draw, pages(swapped)), { fault: 'order', count: 11 });
  const repeated = ids.toSpliced(3, 0, ...ids.slice(3, 4));
  assert.deepEqual(await recompute(draw, pages(repeated)), { fault: 'order', count: 5 });
});
