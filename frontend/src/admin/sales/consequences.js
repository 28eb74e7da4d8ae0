// What an edit would do that a slip of the finger could have asked for.

/** @import { Sale, SaleChanges } from '#api' */
import { opensAt } from '../../lib/lobby.js';

const FAR_ABOVE_LIST_PRICE = 1.5;

/** A list price of zero is none. @param {number} price @param {number} listPrice */
export const isFarAbove = (price, listPrice) =>
  listPrice > 0 && price > FAR_ABOVE_LIST_PRICE * listPrice;

/**
 * The gravest thing that `changes` would bring about at once, by moving one of a published sale's
 * times into the past.
 * @param {Sale} sale @param {SaleChanges} changes @param {number} now
 */
export function immediateEffect(sale, changes, now) {
  if (!sale.published) return undefined;
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const after = /** @type {Sale} */ ({ ...sale, ...Object.fromEntries(given) });
  /** @type {['end' | 'draw' | 'start' | 'lobby' | 'openToAll', (sale: Sale) => string | false | undefined][]} */
  const moments = [
    ['end', (it) => it.ends_at],
    ['draw', (it) => it.mode === 'draw' && it.draw_at],
    ['start', (it) => it.starts_at],
    ['lobby', opensAt],
    ['openToAll', (it) => it.open_to_all_at],
  ];
  const hasPassed = (/** @type {string | false | undefined} */ instant) =>
    !!instant && Date.parse(instant) <= now;
  return moments.find(([, timeOf]) => hasPassed(timeOf(after)) && !hasPassed(timeOf(sale)))?.[0];
}
