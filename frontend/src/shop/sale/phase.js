// What a sale offers at an instant. The page works this out from the server's clock, so that a
// crowd need not ask again at the start.

/** @import { Purchase, Sale, Variant } from '#api' */
import { opensAt } from '../../lib/lobby.js';

/** How often a waiter's page asks where they stand. */
const LOOK_MS = { beforeDraw: 60_000, serving: 1500, near: 5000, perPlace: 50, farthest: 60_000 };
/** For this long after a draw, its units may still be going down the line. */
const SERVING_MS = 10_000;

/** @param {Sale} sale @param {number} now @returns {Sale['status']} */
export function statusAt(sale, now) {
  if (sale.status === 'draft' || sale.status === 'ended') return sale.status;
  if (now >= Date.parse(sale.ends_at)) return 'ended';
  if (sale.paused) return 'paused';
  return sale.status === 'upcoming' && now < Date.parse(sale.starts_at) ? 'upcoming' : 'live';
}

/** @param {Sale} sale */
export const awaitsDraw = (sale) => sale.mode !== 'first_come' && !sale.drawn_at;

/** @param {Sale} sale @param {number} now */
export const lobbyIsOpen = (sale, now) =>
  statusAt(sale, now) === 'upcoming' && now >= Date.parse(opensAt(sale));

/** @param {Sale} sale @param {Purchase} purchase */
export const isInLobby = (sale, { status }) =>
  sale.mode === 'fair_start' && awaitsDraw(sale) && sale.status !== 'ended' && status === 'waiting';

/** Whether an invitation and a level count at the next moment when one can take part. @param {Sale} sale @param {number} now */
export const isRestricted = (sale, now) =>
  !sale.open_to_all_at ||
  Math.max(now, Date.parse(opensAt(sale))) < Date.parse(sale.open_to_all_at);

/**
 * How long a waiter's page can go without asking. A crowd's places are mostly far behind the stock,
 * and those are asked for seldom.
 * @param {Sale} sale @param {Purchase} purchase @param {number} now
 */
export function waitInLine(sale, { variant_id, position = 0 }, now) {
  if (awaitsDraw(sale) && sale.status !== 'ended') return LOOK_MS.beforeDraw;
  const behind = position - (sale.variants.find(({ id }) => id === variant_id)?.total_stock ?? 0);
  if (behind > 0) return Math.min(LOOK_MS.near + behind * LOOK_MS.perPlace, LOOK_MS.farthest);
  const isServing = sale.drawn_at && now < Date.parse(sale.drawn_at) + SERVING_MS;
  return isServing ? LOOK_MS.serving : LOOK_MS.near;
}

/** The instant being counted down to, if any. @param {Sale} sale @param {number} now */
export function nextMoment(sale, now) {
  if (statusAt(sale, now) === 'ended') return undefined;
  const moments = /** @type {const} */ ([
    { kind: sale.mode === 'fair_start' ? 'lobby' : 'starts', at: opensAt(sale) },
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
  if (lobbyIsOpen(sale, now)) return stock.total_stock < quantity ? 'sold_out' : 'lobby';
  if (status !== 'live') return status;
  if (sale.mode === 'draw' && stock.total_stock < quantity) return 'sold_out';
  if (sale.mode === 'draw' && sale.draw_at && now < Date.parse(sale.draw_at)) return 'enter';
  if (stock.available >= quantity && !awaitsDraw(sale)) return 'buy';
  if (sale.waiting_list) return 'join';
  if (stock.available > 0) return 'too_few';
  return stock.availability === 'held' ? 'held' : 'sold_out';
}

/** @param {ReturnType<typeof offerAt>} offer */
export const isOnOffer = (offer) => ['buy', 'enter', 'lobby', 'join'].includes(offer);
