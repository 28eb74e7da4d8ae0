const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;

/** Half to one and a half times `ms`, so that a crowd's pages fall out of step. @param {number} ms */
export const jitter = (ms) => ms * (0.5 + Math.random());

/**
 * The pause before a retry: never less than the server asked for, and longer after each failure.
 * @param {number} failures @param {number} [retryAfterMs]
 */
export const backoff = (failures, retryAfterMs = 0) =>
  retryAfterMs + jitter(Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS));

/** A controller that is also aborted when `parent` is. @param {AbortSignal} [parent] */
export function childController(parent) {
  const child = new AbortController();
  if (parent?.aborted) child.abort(parent.reason);
  parent?.addEventListener('abort', () => child.abort(parent.reason), { signal: child.signal });
  return child;
}

/** @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
export function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, ms);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/**
 * Calls `task` when the tab is shown, thawed, back online or signed in again.
 * @param {AbortSignal} signal @param {() => void} task
 */
export function onWake(signal, task) {
  const wake = () => document.hidden || task();
  document.addEventListener('visibilitychange', wake, { signal });
  document.addEventListener('resume', wake, { signal });
  addEventListener('online', wake, { signal });
  addEventListener('session-renewed', wake, { signal });
}

/**
 * Runs `task` on waking and about every `period` ms while the tab is visible, backing off while it
 * fails. Gives a function that runs it at once.
 * @param {AbortSignal} signal @param {number} period @param {() => Promise<unknown>} task
 */
export function poll(signal, period, task) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  let failures = 0;
  let running = false;
  function schedule(extra = 0) {
    if (period < Infinity) timer = setTimeout(run, jitter(period) + extra);
  }
  async function run() {
    if (document.hidden || signal.aborted || running) return;
    clearTimeout(timer);
    running = true;
    try {
      await task();
      failures = 0;
      schedule();
    } catch (error) {
      schedule(backoff(++failures, Object(error).retryAfterMs));
    }
    running = false;
  }
  schedule();
  onWake(signal, run);
  return run;
}
