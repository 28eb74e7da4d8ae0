/** @import { Purchase } from '#api' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  allowance,
  isOpen,
  LOOKING,
  mayTry,
  merge,
  worthShowing,
} from '../../src/shop/sale/standing.js';

const PURCHASES = ['queued', 'waiting', 'won', 'lost'];
const ORDERS = ['unpaid', 'paid', 'shipped', 'expired', 'cancelled', 'refunded'];

let seed = 7;
/** @template T @param {T[]} choices */
function pick(choices) {
  seed = (seed * 48271) % 2147483647;
  return /** @type {T} */ (choices[seed % choices.length]);
}

/** @param {number} place */
const anyPurchase = (place) =>
  /** @type {Purchase} */ ({ id: `p${place}`, status: pick(PURCHASES), quantity: pick([1, 2, 3]) });

test('whatever is open is shown and counts against the limit, with unpaid orders first', () => {
  for (let round = 0; round < 500; round++) {
    const purchases = Array.from({ length: pick([0, 1, 2, 3, 5]) }, (_, place) =>
      anyPurchase(place),
    );
    const won = purchases.filter(({ status }) => status === 'won');
    /** @type {any} */
    const orders = Object.fromEntries(won.map(({ id }) => [id, { status: pick(ORDERS) }]));
    const standing = { ...LOOKING, purchases, orders };
    const open = purchases.filter(
      (it) => isOpen(it) || ORDERS.slice(0, 3).includes(orders[it.id]?.status),
    );
    const shown = worthShowing(standing);

    assert.ok(open.every((purchase) => shown.includes(purchase)));
    const unpaid = shown.map(({ id }) => orders[id]?.status === 'unpaid');
    assert.deepEqual(unpaid, unpaid.toSorted().reverse());
    assert.equal(allowance(standing, 20), 20 - open.reduce((sum, it) => sum + it.quantity, 0));
    assert.equal(mayTry(standing), open.length === 0);
  }
});

test('no later answer undoes a verdict or hides a purchase', () => {
  for (let round = 0; round < 500; round++) {
    const known = [0, 1, 2].map(anyPurchase);
    const merged = merge(known, [pick([0, 3]), pick([1, 2, 4])].map(anyPurchase));
    for (const purchase of known) {
      const now = merged.filter(({ id }) => id === purchase.id);
      assert.equal(now.length, 1);
      assert.ok(isOpen(purchase) || now[0] === purchase);
    }
  }
});
