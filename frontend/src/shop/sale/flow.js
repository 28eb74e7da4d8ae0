// A buyer's tries at one sale, from the press of the button to each verdict. It has no DOM.
//
// A try is stored from the press until it is answered: first as a mark, and then as its pass.
// Sending a pass again is always safe, so whatever interrupts a try, the page finds the same
// purchase or can say that there was none.

/** @import { PassRequest, Purchase } from '#api' */
/** @import { Api } from '#types' */
/** @import { Standing } from './standing.js' */
import { ignore, newKey, persist, refused } from '../../lib/api.js';
import { backoff, childController, jitter } from '../../lib/wait.js';
import { LOOKING, mayTry, merge } from './standing.js';

const MAX_PASS_TRIES = 6;
/** The page's clock may be a little ahead of the server's, or a node may die with the answer. */
const MAX_PASS_KEYS = 3;
const LONG_POLL_SECONDS = 20;
const UNPAID_POLL_MS = 20_000;
/** The server expires an order a moment after its time to pay. */
const EXPIRY_LAG_MS = 2000;
/** What is stored for a try that has no pass yet. */
const ASKING = 'asking';

/**
 * @param {object} world
 * @param {string} world.saleId
 * @param {Api} world.api
 * @param {{ get(): string | null, set(value: string | null): void }} world.storedTry
 * @param {(purchase: Purchase) => number} world.waitInLine milliseconds until a waiter's next look
 * @param {() => number} world.now
 * @param {(ms: number, signal?: AbortSignal) => Promise<void>} world.pause
 * @param {AbortSignal} world.signal
 * @param {(standing: Standing) => void} world.onChange
 */
export function purchaseFlow({ saleId: id, api, storedTry, now, pause, onChange, ...world }) {
  let standing = LOOKING;
  let running = new AbortController();

  /** @param {Partial<Standing>} changes */
  function update(changes) {
    standing = { ...standing, ...changes };
    onChange(standing);
  }

  /** @param {Purchase[]} heard @param {Partial<Standing>} [changes] */
  function learn(heard, changes) {
    const purchases = merge(standing.purchases, heard);
    const isNews = purchases.length > standing.purchases.length && standing.step !== 'looking';
    update({ purchases, ...(isNews && { again: false, interrupted: false }), ...changes });
  }

  /** Replaces whatever was running. @param {(signal: AbortSignal) => Promise<void>} task */
  async function run(task) {
    running.abort();
    running = childController(world.signal);
    const { signal } = running;
    try {
      await task(signal);
    } catch (refusal) {
      if (!signal.aborted) update({ step: 'known', refusal, retrying: false });
    }
  }

  /** @template T @param {AbortSignal} signal @param {() => Promise<T>} call @param {number} [tries] */
  const insist = (signal, call, tries) =>
    persist(call, { signal, tries, pause, onRetry: () => update({ retrying: true }) });

  /** @param {AbortSignal} signal @param {PassRequest} body */
  async function askForPass(signal, body) {
    for (let tries = 1; ; tries++) {
      // The key gets the same pass back if its answer is lost after the challenge was spent.
      const options = { id, body, signal, idempotencyKey: newKey() };
      try {
        return await insist(signal, () => api.post('/sales/{id}/passes', options), MAX_PASS_TRIES);
      } catch (error) {
        // A pass that nobody received can buy nothing, so asking under a new key is safe.
        const mayRepeat = refused(error, 'not_started', 'duplicate_request');
        if (!mayRepeat || tries === MAX_PASS_KEYS) throw error;
        await pause(jitter(200 * tries), signal);
      }
    }
  }

  /** @param {AbortSignal} signal @param {string} pass */
  const send = (signal, pass) =>
    insist(signal, () => api.post('/sales/{id}/buy/{pass}', { id, pass, signal }));

  /** @param {AbortSignal} signal */
  async function readPurchases(signal) {
    const options = { query: { sale_id: id }, signal };
    learn((await insist(signal, () => api.get('/purchases', options))).items);
  }

  /** @param {AbortSignal} signal @param {boolean} all or only those that are new or unpaid */
  async function readOrders(signal, all) {
    for (const { id: purchaseId, order_id } of standing.purchases) {
      const status = standing.orders[purchaseId]?.status ?? 'unpaid';
      if (!order_id || !(all || status === 'unpaid')) continue;
      const order = await insist(signal, () => api.get('/orders/{id}', { id: order_id, signal }));
      update({ orders: { ...standing.orders, [purchaseId]: order } });
    }
  }

  /** How long until something may have changed. It is `Infinity` once nothing is open. */
  function untilNextLook() {
    const waits = Object.values(standing.orders)
      .filter(({ status }) => status === 'unpaid')
      .map(({ pay_by }) => Math.max(0, Date.parse(pay_by) - now()) + jitter(EXPIRY_LAG_MS))
      .map((ms) => Math.min(ms, jitter(UNPAID_POLL_MS)));
    const waiting = standing.purchases.filter(({ status }) => status === 'waiting');
    return Math.min(...waits, ...waiting.map((purchase) => jitter(world.waitInLine(purchase))));
  }

  /** @param {AbortSignal} signal @param {Purchase} purchase */
  async function awaitVerdict(signal, purchase) {
    const options = { id: purchase.id, query: { wait_seconds: LONG_POLL_SECONDS }, signal };
    const read = () => api.get('/purchases/{id}', options).catch(ignore('not_found'));
    for (let misses = 1; ; misses++) {
      const latest = await insist(signal, read);
      // Neither a 404 nor a poll cut short by a node that is stopping is a verdict.
      if (latest && latest.status !== 'queued') return learn([latest], { retrying: false });
      update({ retrying: false });
      await pause(backoff(misses), signal);
    }
  }

  /** Follows every open purchase and unpaid order to its end. @param {AbortSignal} signal */
  async function watch(signal, allOrders = false) {
    for (let all = allOrders; ; all = false) {
      await readOrders(signal, all);
      update({ step: 'known', retrying: false });
      const queued = standing.purchases.find(({ status }) => status === 'queued');
      if (queued) {
        await awaitVerdict(signal, queued);
        continue;
      }
      const ms = untilNextLook();
      if (ms === Infinity) return;
      await pause(ms, signal);
      await readPurchases(signal);
    }
  }

  /** Finishes a try that an earlier page left. @param {AbortSignal} signal @param {string} stored */
  async function resume(signal, stored) {
    try {
      const purchase =
        stored !== ASKING && (await send(signal, stored).catch(ignore('pass_expired', 'bad_pass')));
      if (purchase) learn([purchase]);
      else update({ interrupted: true });
    } catch (refusal) {
      if (signal.aborted || refused(refusal, 'unauthenticated')) throw refusal;
      update({ refusal });
    }
    storedTry.set(null);
  }

  /** @param {AbortSignal} signal @param {PassRequest} request */
  async function attempt(signal, request) {
    let spent = 0;
    const end = () => {
      storedTry.set(null);
      return /** @type {const} */ ({
        step: 'known',
        retrying: false,
        challengesSpent: standing.challengesSpent + spent,
      });
    };
    try {
      storedTry.set(ASKING);
      const { pass } = await askForPass(signal, request);
      spent = 1;
      storedTry.set(pass);
      const purchase = await send(signal, pass);
      learn([purchase], { ...end(), made: purchase.id, again: false });
    } catch (refusal) {
      if (signal.aborted) throw refusal;
      if (refused(refusal, 'wrong_answer', 'challenge_expired')) spent = 1;
      update({ ...end(), refusal });
      // The units may be this buyer's own, from another device.
      if (refused(refusal, 'buyer_limit_reached')) await readPurchases(signal);
    }
  }

  /** Finds where the buyer stands. @param {Purchase[]} [known] their purchases, if those have just been read */
  async function refresh(known) {
    if (standing.step === 'sending') return;
    if (refused(standing.refusal, 'unauthenticated')) update({ refusal: undefined });
    await run(async (signal) => {
      const stored = storedTry.get();
      // Once the page is open, a try with no pass is another tab's, and is still under way.
      if (stored && (stored !== ASKING || standing.step === 'looking'))
        await resume(signal, stored);
      if (known && !stored) learn(known);
      else await readPurchases(signal);
      await watch(signal, true);
    });
  }

  /** Forgets how the last try failed. */
  const dismiss = () => update({ refusal: undefined, interrupted: false });

  return {
    refresh,
    dismiss,

    /** Does nothing while a try is under way, or until `buyAgain` after one has succeeded. @param {PassRequest} request */
    async buy(request) {
      if (standing.step !== 'known' || !mayTry(standing)) return;
      update({ step: 'sending', refusal: undefined, interrupted: false });
      await run(async (signal) => {
        await attempt(signal, request);
        await watch(signal);
      });
    },

    buyAgain: () => update({ again: true, refusal: undefined }),

    /** A buyer who has won in the meantime is shown the win. @param {Purchase} purchase */
    async leaveLine(purchase) {
      const left = await api
        .delete('/purchases/{id}', { id: purchase.id })
        .catch(ignore('wrong_status'));
      if (left) learn([left]);
      refresh();
    },
  };
}

/** @typedef {ReturnType<typeof purchaseFlow>} Flow */
