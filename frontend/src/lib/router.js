/** @import { Child, Routes } from '#types' */
import { fill, landmark } from './dom.js';

const SHOW_LOADING_AFTER_MS = 150;

/** Thrown by a view that belongs elsewhere. */
export class Redirect extends Error {}

/** @type {() => Promise<void>} */
let render;

/** @param {string} url */
export function go(url, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', url);
  return render().then(() => scrollTo(0, 0));
}

/** Draws the present view again, with fresh data. */
export const redraw = () => render();

/**
 * @param {object} app
 * @param {Routes} app.routes by path, where `:id` stands for a segment
 * @param {() => Child} app.missing
 * @param {(path: string) => boolean} app.owns whether a link stays within this app
 * @param {() => Child} app.loading
 * @param {(error: unknown) => Child} app.failed may throw a `Redirect`
 * @param {(heading: string) => void} app.shown
 */
export function startRouter({ routes, missing, owns, loading, failed, shown }) {
  const main = landmark('main');
  let current = new AbortController();
  let shownUrl = '';

  /** @param {AbortSignal} signal */
  async function draw(signal) {
    const path = location.pathname.replace(/(.)\/$/, '$1');
    const match = (/** @type {string} */ pattern) =>
      path.match(`^${pattern.replace(':id', '([^/]+)')}$`);
    const [pattern, load] = Object.entries(routes).find(([each]) => match(each)) ?? [];
    if (!pattern || !load) return missing();
    const id = match(pattern)?.[1] ?? '';
    try {
      const view = await load();
      return await view.default({ id, query: new URLSearchParams(location.search), signal });
    } catch (error) {
      if (error instanceof Redirect) throw error;
      return signal.aborted ? null : failed(error);
    }
  }

  render = async () => {
    current.abort();
    current = new AbortController();
    const { signal } = current;
    const url = location.pathname + location.search;
    const showLoading = () => signal.aborted || url === shownUrl || fill(main, loading());
    const timer = setTimeout(showLoading, SHOW_LOADING_AFTER_MS);
    const content = await draw(signal).catch((redirect) => {
      if (!signal.aborted) go(redirect.message, { replace: true });
    });
    clearTimeout(timer);
    if (signal.aborted) return;
    fill(main, content ?? null);
    const heading = main.querySelector('h1');
    shown(heading?.textContent ?? '');
    // A screen reader learns of the new view from the move of focus.
    heading?.setAttribute('tabindex', '-1');
    if (shownUrl) heading?.focus({ preventScroll: true });
    shownUrl = url;
  };

  addEventListener('popstate', () => location.hash !== '#main' && render());
  addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest('a');
    const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.target || link.hash || link.origin !== location.origin) return;
    if (link.pathname.startsWith('/api/') || !owns(link.pathname)) return;
    event.preventDefault();
    go(link.href);
  });
  render();
}
