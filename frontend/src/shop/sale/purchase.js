// A buyer's try at one sale, from the press of the button to the verdict. It has no DOM.
//
// A pass is stored before it is sent and forgotten once it is answered. Sending it again is always
// safe, so whatever interrupts a try, the page finds the same purchase.

/** @import { Order, PassRequest, Purchase } from '#api' */
/** @import { Api } from '#types' */
import { ignore, newKey, persist, refused } from '../../lib/api.js';
import { backoff, childController, jitter } from '../../lib/wait.js';

const MAX_PASS_TRIES = 6;
/** The page's clock may be a little ahead of the server's. */
const MAX_EARLY_TRIES = 3;
const LONG_POLL_SECONDS = 20;
const IN_LINE_POLL_MS = 5000;
const BEFORE_DRAW_POLL_MS = 60_000;
const LONGEST_ORDER_POLL_MS = 3_600_000;

/**
 * @typedef {object} Standing
 * @property {'looking' | 'sending' | 'known'} step
 * @property {Purchase} [purchase]
 * @property {Order} [order] of a won purchase
 * @property {unknown} [refusal] why the last try made no purchase
 * @property {boolean} [retrying] the server is busy or out of reach
 */

/** @param {Purchase} [purchase] */
export const isOpen = (purchase) => purchase?.status === 'queued' || purchase?.status === 'waiting';

/** Whether the buyer has won, and has not since given the units up. @param {Standing} standing */
export const hasUnits = ({ purchase, order }) =>
  purchase?.status === 'won' && !['expired', 'cancelled', 'refunded'].includes(order?.status ?? '');

/** @param {Purchase[]} newestFirst */
const mostTelling = (newestFirst) =>
  newestFirst.find(isOpen) ??
  newestFirst.find(({ reason }) => reason !== 'buyer_limit_reached') ??
  newestFirst[0];

/**
 * @param {object} world
 * @param {string} world.saleId
 * @param {Api} world.api
 * @param {{ get(): string | null, set(pass: string | null): void }} world.storedPass
 * @param {() => boolean} world.drawIsAhead
 * @param {() => number} world.now
 * @param {(ms: number, signal?: AbortSignal) => Promise<void>} world.pause
 * @param {AbortSignal} world.signal
 * @param {(standing: Standing) => void} world.onChange
 */
export function purchaseFlow({ saleId: id, api, storedPass, now, pause, onChange, ...world }) {
  /** @type {Standing} */
  let standing = { step: 'looking' };
  let running = new AbortController();

  /** @param {Standing} next */
  function set(next) {
    standing = next;
    onChange(next);
  }

  /** Replaces whatever was running. @param {(signal: AbortSignal) => Promise<void>} task */
  async function run(task) {
    running.abort();
    running = childController(world.signal);
    const { signal } = running;
    try {
      await task(signal);
    } catch (refusal) {
      if (!signal.aborted) set({ ...standing, step: 'known', refusal, retrying: false });
    }
  }

  /** @template T @param {AbortSignal} signal @param {() => Promise<T>} call @param {number} [tries] */
  function insist(signal, call, tries) {
    const onRetry = () => set({ ...standing, retrying: true });
    return persist(call, { signal, tries, pause, onRetry });
  }

  /** @param {AbortSignal} signal @param {PassRequest} body */
  async function askForPass(signal, body) {
    for (let tries = 1; ; tries++) {
      // The key gets the same pass back if its answer is lost after the challenge was spent.
      const options = { id, body, signal, idempotencyKey: newKey() };
      try {
        return await insist(signal, () => api.post('/sales/{id}/passes', options), MAX_PASS_TRIES);
      } catch (error) {
        if (!refused(error, 'not_started') || tries === MAX_EARLY_TRIES) throw error;
        await pause(jitter(200 * tries), signal);
      }
    }
  }

  /** @param {AbortSignal} signal @param {string} pass */
  async function send(signal, pass) {
    try {
      return await insist(signal, () => api.post('/sales/{id}/buy/{pass}', { id, pass, signal }));
    } finally {
      if (!signal.aborted) storedPass.set(null);
    }
  }

  /** @param {AbortSignal} signal */
  async function find(signal) {
    const options = { query: { sale_id: id }, signal };
    return mostTelling((await insist(signal, () => api.get('/purchases', options))).items);
  }

  /** @param {AbortSignal} signal @param {Purchase | undefined} purchase @param {unknown} [refusal] */
  async function follow(signal, purchase, refusal) {
    let misses = 0;
    while (purchase && isOpen(purchase)) {
      set({ step: 'known', purchase, refusal });
      if (purchase.status === 'waiting') {
        await pause(jitter(world.drawIsAhead() ? BEFORE_DRAW_POLL_MS : IN_LINE_POLL_MS), signal);
      }
      const options = { id: purchase.id, query: { wait_seconds: LONG_POLL_SECONDS }, signal };
      const read = () => api.get('/purchases/{id}', options).catch(ignore('not_found'));
      const latest = await insist(signal, read);
      // Neither a 404 nor a poll cut short by a node that is stopping is a verdict.
      if (!latest || latest.status === 'queued') await pause(backoff(++misses), signal);
      if (latest) [purchase, misses] = [latest, 0];
    }
    const known = standing.order?.id === purchase?.order_id ? standing.order : undefined;
    set({ step: 'known', purchase, order: known, refusal });
    while (purchase?.order_id) {
      const options = { id: purchase.order_id, signal };
      const order = await insist(signal, () => api.get('/orders/{id}', options));
      set({ step: 'known', purchase, order, refusal });
      if (order.status !== 'unpaid') return;
      const untilDue = Math.max(0, Date.parse(order.pay_by) - now());
      await pause(Math.min(untilDue, LONGEST_ORDER_POLL_MS) + jitter(3000), signal);
    }
  }

  return {
    /** Finds where the buyer stands, finishing a try that was cut short. */
    async refresh() {
      if (standing.step === 'sending') return;
      await run(async (signal) => {
        const pass = storedPass.get();
        if (!pass) return follow(signal, await find(signal));
        set({ step: 'sending' });
        const purchase = await send(signal, pass).catch(ignore('pass_expired', 'bad_pass'));
        await follow(signal, purchase ?? (await find(signal)));
      });
    },

    /** Does nothing while a try is under way. @param {PassRequest} request */
    async buy(request) {
      if (standing.step === 'sending' || isOpen(standing.purchase)) return;
      const { order, purchase } = standing;
      set({ step: 'sending', ...(order && { order, purchase }) });
      await run(async (signal) => {
        try {
          const { pass } = await askForPass(signal, request);
          storedPass.set(pass);
          await follow(signal, await send(signal, pass));
        } catch (error) {
          if (!refused(error, 'buyer_limit_reached')) throw error;
          // The units may be this buyer's own, from another device.
          await follow(signal, await find(signal), error);
        }
      });
    },

    async leaveLine() {
      const { purchase } = standing;
      if (!purchase) return;
      await run(async (signal) => {
        const leave = () => api.delete('/purchases/{id}', { id: purchase.id, signal });
        // A buyer who won in the meantime is shown the win.
        const left = await insist(signal, leave).catch(ignore('wrong_status'));
        await follow(signal, left ?? (await find(signal)));
      });
    },
  };
}
