// What a sale offers at an instant. The page works this out from the server's clock, so that a
// crowd need not ask again at the start.

/** @import { Sale, Variant } from '#api' */

/** @param {Sale} sale @param {number} now @returns {Sale['status']} */
export function statusAt(sale, now) {
  if (sale.status === 'draft' || sale.status === 'ended') return sale.status;
  if (now >= Date.parse(sale.ends_at)) return 'ended';
  if (sale.paused) return 'paused';
  return sale.status === 'upcoming' && now < Date.parse(sale.starts_at) ? 'upcoming' : 'live';
}

/** @param {Sale} sale */
export const awaitsDraw = (sale) => sale.mode === 'draw' && !sale.drawn_at;

/** The instant being counted down to, if any. @param {Sale} sale @param {number} now */
export function nextMoment(sale, now) {
  if (statusAt(sale, now) === 'ended') return undefined;
  const moments = /** @type {const} */ ([
    { kind: 'starts', at: sale.starts_at },
    { kind: 'draws', at: sale.draw_at ?? sale.starts_at },
    { kind: 'ends', at: sale.ends_at },
  ]);
  return moments.find(({ at }) => now < Date.parse(at));
}

/** The largest quantity that any of these variants could ever fill. @param {Variant[]} variants @param {number} allowance */
export const mostUnits = (variants, allowance) =>
  Math.max(1, Math.min(allowance, Math.max(...variants.map(({ total_stock }) => total_stock))));

/**
 * What the button does, or why it does nothing.
 * @param {Sale} sale @param {Sale | Variant} stock @param {number} quantity @param {number} now
 */
export function offerAt(sale, stock, quantity, now) {
  const status = statusAt(sale, now);
  if (status !== 'live') return status;
  if (sale.mode === 'draw' && stock.total_stock < quantity) return 'sold_out';
  if (sale.draw_at && now < Date.parse(sale.draw_at)) return 'enter';
  if (stock.available >= quantity && !awaitsDraw(sale)) return 'buy';
  if (sale.waiting_list) return 'join';
  if (stock.available > 0) return 'too_few';
  return stock.availability === 'held' ? 'held' : 'sold_out';
}

/** @param {ReturnType<typeof offerAt>} offer */
export const isOnOffer = (offer) => offer === 'buy' || offer === 'enter' || offer === 'join';
