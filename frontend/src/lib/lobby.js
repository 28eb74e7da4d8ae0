/** @import { Sale } from '#api' */

/**
 * When buyers may first take part: at the start, or when the lobby of a fair start opens.
 * @param {Pick<Sale, 'mode' | 'starts_at' | 'lobby_seconds'>} sale
 */
export const opensAt = ({ mode, starts_at, lobby_seconds }) =>
  new Date(
    Date.parse(starts_at) - (mode === 'fair_start' ? 1000 * lobby_seconds : 0),
  ).toISOString();
