// The API's lists, which come a page at a time.
import { recall } from './router.js';

/**
 * A cursor is whatever the page before gave as `next_cursor`.
 * @template Item
 * @typedef {(cursor?: any) => Promise<{ items: Item[], next_cursor?: string }>} LoadPage
 */

/**
 * The pages read so far.
 * @template Item
 * @typedef {{ items: Item[], pages: number, cursor?: string, load: LoadPage<Item> }} List
 */

/** @template Item @param {List<Item>} list @returns {Promise<List<Item>>} */
export async function withNextPage({ items, pages, cursor, load }) {
  const page = await load(cursor);
  return { items: [...items, ...page.items], pages: pages + 1, cursor: page.next_cursor, load };
}

/**
 * By default it reads as many pages as were on show when the visitor was last here.
 * @template Item @param {LoadPage<Item>} load
 */
export async function loadList(load, pages = recall().pages ?? 1) {
  let list = await withNextPage({ items: [], pages: 0, load });
  while (list.cursor && list.pages < pages) list = await withNextPage(list);
  return list;
}

/** @template Item @param {LoadPage<Item>} load */
export const loadAll = async (load) => (await loadList(load, Infinity)).items;

/** The largest page that the API gives. */
export const MAX_PAGE = 500;
