// The server's clock. It is kept as an offset from the device's wall clock, which, unlike the
// monotonic one, runs on while the device sleeps.
import { api, persist } from './api.js';
import { firstVisit } from './landing.js';
import { onWake } from './wait.js';

const MAX_SAMPLES = 3;
const GOOD_ROUND_TRIP_MS = 300;
const MAX_SLIP_MS = 500;

let offset = 0;
const wallLead = () => Date.now() - performance.now();
let leadAtSync = wallLead();

export const now = () => Date.now() + offset;

/** The server's time, and the device's on each side of asking for it. @typedef {{ now: string, sentAt: number, receivedAt: number }} Sample */

/** @returns {Promise<Sample>} */
async function askTheTime() {
  const sentAt = Date.now();
  return { ...(await api.get('/time')), sentAt, receivedAt: Date.now() };
}

/** Keeps the sample with the shortest round trip, which is out by at most half of that. @param {Promise<Sample | undefined>} [first] */
async function sync(first) {
  leadAtSync = wallLead();
  let shortest = Infinity;
  /** @param {Sample} sample */
  function keep({ now, sentAt, receivedAt }) {
    const trip = Math.abs(receivedAt - sentAt);
    if (trip < shortest) [shortest, offset] = [trip, Date.parse(now) + trip / 2 - receivedAt];
  }
  async function refine() {
    for (let n = 1; n < MAX_SAMPLES && shortest > GOOD_ROUND_TRIP_MS; n++)
      keep(await persist(askTheTime));
  }
  keep((await first) ?? (await persist(askTheTime)));
  refine();
}

/** Resolves once `now` can be trusted. */
export const clockIsSet = sync(firstVisit);

/**
 * Calls `tick` now, on each of the server's seconds, and as soon as a sleeping tab wakes.
 * @param {AbortSignal} signal @param {() => void} tick
 */
export function everySecond(signal, tick) {
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  function run() {
    clearTimeout(timer);
    if (signal.aborted) return;
    // The two clocks part when the device has slept or its time has been set.
    if (Math.abs(wallLead() - leadAtSync) > MAX_SLIP_MS) sync().then(run);
    timer = setTimeout(run, 1005 - (now() % 1000));
    tick();
  }
  onWake(signal, run);
  run();
}
