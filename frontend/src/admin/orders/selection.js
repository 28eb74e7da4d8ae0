// The list of orders that this tab last showed, and what is ticked in it. Both outlast a look at
// an order or at the packing slips, and a reload.

/** @import { paths } from '#api' */
/** @import { List } from '../../lib/pages.js' */
import { api } from '../../lib/api.js';
import { store } from '../../lib/store.js';

/** @typedef {NonNullable<paths['/admin/orders.xlsx']['get']['parameters']['query']>} Filter */

/** The most orders that the API takes in one request. */
export const BATCH_SIZE = 500;
const KEY = 'orders';

/** @returns {{ list: string, ids: Set<string> }} */
function stored() {
  try {
    const { list, ids } = JSON.parse(sessionStorage.getItem(KEY) ?? '');
    return { list, ids: new Set(ids) };
  } catch {
    return { list: '/admin/orders', ids: new Set() };
  }
}

export const selection = store(stored());

/** @param {Iterable<string>} ids */
export function select(ids, list = selection.get().list) {
  selection.set({ list, ids: new Set(ids) });
  try {
    // If storage is blocked or full, a reload finds no selection, and never an older one.
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify({ list, ids: [...ids] }));
  } catch {}
}

/**
 * Nothing must be done to orders that the list hides. So another list starts with nothing ticked,
 * and an order that has left this one is unticked. The list runs from the highest id down.
 * @param {string} list its address @param {List<{ id: string }>} orders what it shows
 */
export function visitList(list, { items, cursor }) {
  const before = selection.get();
  const shown = new Set(items.map(({ id }) => id));
  const isListed = (/** @type {string} */ id) => shown.has(id) || (!!cursor && id < cursor);
  select(list === before.list ? [...before.ids].filter(isListed) : [], list);
}

/** @param {Filter} filter */
export async function selectAllMatching(filter) {
  const { list } = selection.get();
  /** @type {string[]} */
  let ids = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = await api.get('/admin/order-ids', { query: { ...filter, cursor } });
    ids = ids.concat(page.items);
    cursor = page.next_cursor;
  } while (cursor);
  if (list === selection.get().list) select(ids);
}
