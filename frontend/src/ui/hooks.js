/** @import { store } from '../lib/store.js' */
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { persist, refused } from '../lib/api.js';
import { everySecond } from '../lib/clock.js';
import { askToSignIn } from '../lib/session.js';
import { poll } from '../lib/wait.js';

/** @template T @param {ReturnType<typeof store<T>>} source */
export function useStore(source) {
  const [, setSeen] = useState(source.get);
  useLayoutEffect(() => {
    const look = () => setSeen(source.get);
    look();
    return source.subscribe(look);
  }, [source]);
  return source.get();
}

/** A box that always holds the latest `value`, for work that outlives a render. @template T @param {T} value */
export function useLatest(value) {
  const box = useRef(value);
  box.current = value;
  return box;
}

/**
 * Runs `task`, and aborts it when `inputs` change or the component leaves the page.
 * @param {(signal: AbortSignal) => unknown} task @param {unknown[]} inputs
 */
export function useTask(task, inputs) {
  useEffect(() => {
    const running = new AbortController();
    Promise.resolve(task(running.signal)).catch(
      (error) => running.signal.aborted || reportError(error),
    );
    return () => running.abort();
  }, inputs);
}

/** What `read` gives. The component is drawn again on any second in which that changes. @template T @param {() => T} read */
export function useTicking(read) {
  const [, setSeen] = useState(read);
  const latest = useLatest(read);
  useTask((signal) => everySecond(signal, () => setSeen(latest.current)), []);
  return read();
}

/**
 * Something that the page can be shown without. It is `undefined` until it comes, or if it is refused.
 * @template T @param {(signal: AbortSignal) => Promise<T>} load @param {unknown[]} inputs
 */
export function useLoaded(load, inputs) {
  const [value, setValue] = useState(/** @type {T | undefined} */ (undefined));
  useTask(async (signal) => {
    const loaded = await persist(() => load(signal), { signal }).catch(() => undefined);
    if (!signal.aborted) setValue(loaded);
  }, inputs);
  return value;
}

/** State that starts again when a view is redrawn with a new `first`. @template T @param {T} first @returns {[T, (next: T) => void]} */
export function useStateFrom(first) {
  const [state, setState] = useState({ first, value: first });
  return [state.first === first ? state.value : first, (value) => setState({ first, value })];
}

/**
 * Keeps what a view has loaded up to date.
 * @template T
 * @param {T} first @param {(signal: AbortSignal) => Promise<T>} load
 * @param {(value: T) => number} period in milliseconds, or `Infinity` once it cannot change
 */
export function usePolled(first, load, period) {
  const [value, setValue] = useStateFrom(first);
  const [stale, setStale] = useState(false);
  const readNow = useRef(() => {});
  const ms = period(value);
  useTask(
    (signal) => {
      readNow.current = poll(signal, ms, async () => {
        try {
          setValue(await load(signal));
          setStale(false);
        } catch (error) {
          if (!signal.aborted) setStale(true);
          throw error;
        }
      });
    },
    [first, ms],
  );
  return { value, stale, refresh: () => readNow.current() };
}

/**
 * Something that a person sets off, which runs once at a time. If their session turns out to have
 * ended, they are asked to sign in, and can then press again.
 * @template {unknown[]} Args
 * @param {(...args: Args) => unknown} action @param {(error: unknown) => void} onFailure
 * @returns {[busy: boolean, run: (...args: Args) => Promise<void>]}
 */
export function useAction(action, onFailure) {
  const [busy, setBusy] = useState(false);
  const running = useRef(false);
  /** @param {Args} args */
  async function run(...args) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    try {
      await action(...args);
    } catch (error) {
      if (refused(error, 'unauthenticated')) askToSignIn();
      else onFailure(error);
    }
    running.current = false;
    setBusy(false);
  }
  return [busy, run];
}
