// Turns the address into a view. A view loads what it needs and returns what to draw.

/** @import { Child, Routes } from '#types' */
import { forgetUnanswered, persist } from './api.js';
import { store } from './store.js';

const SHOW_LOADING_AFTER_MS = 150;
/** Safari limits how often the history may be written. */
const SAVE_SCROLL_AFTER_MS = 300;
const MAX_LOAD_TRIES = 4;

/** Thrown by a view that belongs elsewhere. Its message is the address. */
export class Redirect extends Error {}

/**
 * What is on show, with no content while it loads. Each navigation is a new `visit`, whose
 * components start afresh.
 */
export const shown = store(/** @type {{ visit: number, content?: Child }} */ ({ visit: 0 }));

/** The path and the query. */
export const address = store(location.pathname + location.search);

/** @type {Parameters<typeof startRouter>[0]} */
let app;
let visit = 0;
let loading = new AbortController();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let scrollTimer;

/** @type {(() => Promise<boolean> | undefined) | undefined} */
let askToLeave;

/** Before a link or Back leaves a view, `ask` may put a question, whose answer decides. @param {() => Promise<boolean> | undefined} ask */
export function guardLeaving(ask) {
  askToLeave = ask;
}

/** @param {() => unknown} proceed @param {() => void} [stay] */
async function leave(proceed, stay) {
  const answer = askToLeave?.();
  if (!answer || (await answer)) proceed();
  else stay?.();
}

/** @typedef {{ scroll?: number, pages?: number, fragment?: string }} Memory */

/** What this entry of the history keeps through a reload, or Back. @returns {Memory} */
export const recall = () => history.state ?? {};

/** @param {Memory} more */
export const remember = (more) => history.replaceState({ ...recall(), ...more }, '');

/** A link's secret. It leaves the address bar, and this tab keeps it through a reload. */
export function takeFragment() {
  if (location.hash) {
    remember({ fragment: location.hash.slice(1) });
    history.replaceState(history.state, '', location.pathname + location.search);
  }
  return new URLSearchParams(recall().fragment);
}

function saveScroll() {
  clearTimeout(scrollTimer);
  const { visit: drawn, content } = shown.get();
  if (drawn === visit && content) remember({ scroll: scrollY });
}

/** @param {AbortSignal} signal */
async function contentOf(signal) {
  const path = location.pathname.replace(/(.)\/$/, '$1');
  for (const [pattern, view] of Object.entries(app.routes)) {
    const match = path.match(`^${pattern.replace(':id', '([^/]+)')}$`);
    if (!match) continue;
    const route = { id: match[1] ?? '', query: new URLSearchParams(location.search), signal };
    try {
      return await persist(() => view(route), { signal, tries: MAX_LOAD_TRIES });
    } catch (error) {
      if (error instanceof Redirect) throw error;
      return signal.aborted ? null : app.failed(error);
    }
  }
  return app.missing;
}

/** Runs the present view again. Its components keep their state, and its fields what was typed. */
export async function redraw() {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  const showLoading = () => signal.aborted || shown.get().visit === visit || shown.set({ visit });
  const timer = setTimeout(showLoading, SHOW_LOADING_AFTER_MS);
  try {
    const content = await contentOf(signal);
    if (!signal.aborted) shown.set({ visit, content });
  } catch (error) {
    if (!(error instanceof Redirect)) throw error;
    if (!signal.aborted) await go(error.message, { replace: true });
  } finally {
    clearTimeout(timer);
  }
}

function arrive() {
  visit++;
  forgetUnanswered();
  address.set(location.pathname + location.search);
  return redraw();
}

/** @param {string} url @returns {Promise<void>} */
export function go(url, { replace = false } = {}) {
  saveScroll();
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  return arrive();
}

/** The present address with some parameters changed. An empty one is removed. @param {Record<string, string | undefined>} changes */
export function withQuery(changes) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  return url.pathname + url.search;
}

/** Keeps a choice in the address, without navigating. @param {Record<string, string | undefined>} changes */
export function setQuery(changes) {
  history.replaceState(history.state, '', withQuery(changes));
  address.set(location.pathname + location.search);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest('a');
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || link.target || link.hash || link.origin !== location.origin) return;
  if (link.pathname.startsWith('/api/') || !app.owns(link.pathname)) return;
  event.preventDefault();
  // The second tap of a double tap adds no entry, so that one Back undoes both.
  leave(() => go(link.href, { replace: link.href === location.href }));
}

/**
 * @param {object} settings
 * @param {Routes} settings.routes by path, where `:id` stands for a segment
 * @param {(path: string) => boolean} settings.owns whether a link stays within this app
 * @param {Child} settings.missing
 * @param {(error: unknown) => Child} settings.failed may throw a `Redirect`
 */
export function startRouter(settings) {
  app = settings;
  // The browser would restore the position before the view has loaded.
  history.scrollRestoration = 'manual';
  addEventListener('scroll', () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(saveScroll, SAVE_SCROLL_AFTER_MS);
  });
  // Back cannot be refused, so staying means putting the view's address back.
  addEventListener('popstate', () =>
    leave(arrive, () => history.pushState(null, '', address.get())),
  );
  addEventListener('click', followLink);
  arrive();
}
