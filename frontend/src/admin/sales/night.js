const [NIGHT_FROM_HOUR, NIGHT_UNTIL_HOUR] = [22, 8];
const HOUR_MS = 3_600_000;
/** A winner with this long to pay has a whole day to see the message, whenever it ends. */
export const SAFE_SECONDS = 86_400;

/**
 * Whether a draw's winners may be asleep when their time to pay runs out. Its last hour counts too,
 * since a deadline just after dawn leaves them no time.
 * @param {number} drawAt @param {number} seconds the time to pay @param {string} timeZone the shop's
 */
export function lapsesAtNight(drawAt, seconds, timeZone) {
  if (!(seconds > 0 && seconds < SAFE_SECONDS) || Number.isNaN(drawAt)) return false;
  const clock = new Intl.DateTimeFormat('en', { timeZone, hour: 'numeric', hourCycle: 'h23' });
  const isNight = (/** @type {number} */ instant) => {
    const hour = Number(clock.format(instant));
    return hour >= NIGHT_FROM_HOUR || hour < NIGHT_UNTIL_HOUR;
  };
  const deadline = drawAt + 1000 * seconds;
  return isNight(deadline - 1) || isNight(Math.max(drawAt, deadline - HOUR_MS));
}
