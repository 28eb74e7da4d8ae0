/** @import { Child } from '#types' */
import { h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button } from './parts.js';

/**
 * Puts a list's first page into `container`, and gives the button that adds the others.
 * @template Item
 * @param {Element} container
 * @param {(cursor?: any) => Promise<{ items: Item[], next_cursor?: string }>} load
 * @param {(item: Item) => Node} draw
 * @returns {Promise<Child>}
 */
export async function paged(container, load, draw) {
  /** @type {string | undefined} */
  let cursor;
  const more = h('div.row', button(t('more'), add));
  async function add() {
    const page = await load(cursor);
    container.append(...page.items.map(draw));
    cursor = page.next_cursor;
    more.hidden = !cursor;
  }
  await add();
  return more;
}
