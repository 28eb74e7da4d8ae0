// Where a buyer stands in one sale, and what follows from that.

/** @import { Order, Purchase } from '#api' */

/**
 * @typedef {object} Standing
 * @property {'looking' | 'sending' | 'known'} step
 * @property {Purchase[]} purchases newest first
 * @property {Record<string, Order>} orders of the purchases that won, by the purchase's id
 * @property {boolean} [again] the buyer has asked to buy more than they have
 * @property {string} [made] the id of the purchase that this page made last
 * @property {number} challengesSpent
 * @property {unknown} [refusal] why the last try made no purchase
 * @property {boolean} [interrupted] the last try was cut off before it reached the shop
 * @property {boolean} [retrying] the server is busy or out of reach
 */

/** @type {Standing} */
export const LOOKING = { step: 'looking', purchases: [], orders: {}, challengesSpent: 0 };

const RELEASED = ['expired', 'cancelled', 'refunded'];

/** @param {Purchase} purchase */
export const isOpen = ({ status }) => status === 'queued' || status === 'waiting';

/** The purchases that hold units, or may yet. @param {Standing} standing */
export const claimsOf = ({ purchases, orders }) =>
  purchases.filter(
    (purchase) =>
      isOpen(purchase) ||
      (purchase.status === 'won' && !RELEASED.includes(orders[purchase.id]?.status ?? '')),
  );

/** How many of the buyer's orders have given their units back. @param {Standing} standing */
export const releasedOrders = ({ orders }) =>
  Object.values(orders).filter(({ status }) => RELEASED.includes(status)).length;

/** How many more units the limit allows. @param {Standing} standing @param {number} limit */
export const allowance = (standing, limit) =>
  claimsOf(standing).reduce((left, { quantity }) => left - quantity, limit);

/** The shop has shut this buyer out of the sale. @param {Standing} standing */
export const isExcluded = ({ purchases }) => purchases.some(({ reason }) => reason === 'excluded');

/** A buyer with a claim must first say that they want more, so a double tap buys once. @param {Standing} standing */
export const mayTry = (standing) => !!standing.again || claimsOf(standing).length === 0;

/**
 * Every claim, with unpaid orders first, and how the latest try ended.
 * @param {Standing} standing
 */
export function worthShowing(standing) {
  const { purchases, orders } = standing;
  const claims = claimsOf(standing);
  // A try that lost only because of the buyer's other purchases says less than those do.
  const latest = purchases.find(({ reason }) => reason !== 'buyer_limit_reached') ?? purchases[0];
  const isUnpaid = (/** @type {Purchase} */ { id }) => Number(orders[id]?.status === 'unpaid');
  return purchases
    .filter((purchase) => purchase === latest || claims.includes(purchase))
    .sort((a, b) => isUnpaid(b) - isUnpaid(a));
}

/** Adds what the server has just said. A verdict is final, whatever a recovering server says later. @param {Purchase[]} known @param {Purchase[]} heard */
export function merge(known, heard) {
  const byId = new Map(known.map((purchase) => [purchase.id, purchase]));
  const added = heard.filter(({ id }) => !byId.has(id));
  for (const purchase of heard) {
    const before = byId.get(purchase.id);
    if (before && isOpen(before)) byId.set(purchase.id, purchase);
  }
  return [...added, ...byId.values()];
}
