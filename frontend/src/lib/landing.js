// What a page knows as it loads: the public data in its HTML, and one request for the rest.
// Whatever is missing here is asked for at its own route, so none of it is needed.

/** @import { Draw, Sale, Shop, Visit } from '#api' */
import { api } from './api.js';
import { address } from './router.js';

/** @typedef {{ shop?: Shop, sale?: Sale, draw?: Draw } & Partial<Visit>} Known */

/** Going back, or restoring a tab, may bring the HTML from the browser's cache however old it is. */
function htmlIsFresh() {
  const [load] = performance.getEntriesByType('navigation');
  return ['navigate', 'reload'].includes(Object(load).type) && !Object(document).wasDiscarded;
}

/** @type {Known} */
const embedded = JSON.parse(
  (htmlIsFresh() && document.getElementById('data')?.textContent) || '{}',
);
const path = location.pathname;
const saleId = path.match(/^\/sales\/([\da-f-]{36})\/?$/)?.[1];
const unused = { ...embedded };
let hasLeft = false;
address.subscribe(() => {
  hasLeft ||= location.pathname !== path;
});

export const embeddedShop = embedded.shop;

const sentAt = Date.now();

/** The server's clock and who is signed in, or `undefined` if the request failed. */
export const firstVisit = api.get('/visit', { query: { sale_id: saleId } }).then(
  (visit) => {
    Object.assign(unused, visit);
    return { ...visit, sentAt, receivedAt: Date.now() };
  },
  () => undefined,
);

/**
 * What came with the page about its sale. Each part is given once, since it soon grows old.
 * @template {keyof Known} Part @param {string} id @param {Part} part @returns {Known[Part]}
 */
export function takeLanded(id, part) {
  if (id !== saleId || hasLeft) return undefined;
  const value = unused[part];
  delete unused[part];
  return value;
}
