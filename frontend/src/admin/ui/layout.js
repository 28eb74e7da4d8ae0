// The pieces that the console's views are laid out with.

/** @import { Child } from '#types' */
import { h } from '../../lib/dom.js';
import { dateTime } from '../../lib/format.js';
import { go, redraw } from '../../lib/router.js';
import { paged } from '../../ui/paged.js';
import { picture, toast } from '../../ui/parts.js';
import { t } from '../i18n.js';

/**
 * @param {{ title: string, back?: [href: string, label: string], tag?: Child, note?: Child, actions?: Child }} head
 * @param {Child[]} content
 */
export const page = ({ title, back, tag, note, actions }, ...content) =>
  h(
    'div.page.stack',
    h(
      'div.row.spread.page-head',
      h(
        'div.stack.tight',
        back && h('a.back', { href: back[0] }, back[1]),
        h('div.row', h('h1', title), tag),
        note && h('p.quiet', note),
      ),
      actions && h('div.row', actions),
    ),
    content,
  );

/** A wide column and a narrow one. @param {Child} main @param {Child} side */
export const split = (main, side) => h('div.split', h('div.stack', main), h('div.stack', side));

/** A card with controls beside its title. @param {string} title @param {Child} controls @param {Child[]} content */
export const panel = (title, controls, ...content) =>
  h('section.card.stack', h('div.row.spread', h('h2', title), controls), content);

/**
 * @template Row
 * @typedef {[heading: string, cell: (row: Row) => Child, kind?: 'number' | 'controls']} Column
 */

/** @template Row @param {Column<Row>[]} columns @param {Row} row */
const rowOf = (columns, row) =>
  h(
    'tr',
    columns.map(([heading, cell, kind = '']) =>
      h(`td.${kind}`, { 'data-heading': heading }, cell(row)),
    ),
  );

/** On a phone each row becomes a small card. @template Row @param {Column<Row>[]} columns @param {Row[]} rows */
export const table = (columns, rows) =>
  h(
    'table',
    h(
      'thead',
      h(
        'tr',
        columns.map(([heading, , kind = '']) =>
          h(`th.${kind}`, { scope: 'col' }, h('span', heading)),
        ),
      ),
    ),
    h(
      'tbody',
      rows.map((row) => rowOf(columns, row)),
    ),
  );

/**
 * @template Row
 * @param {(cursor?: any) => Promise<{ items: Row[], next_cursor?: string }>} load
 * @param {Column<Row>[]} columns
 * @param {Child} whenEmpty
 */
export async function listing(load, columns, whenEmpty) {
  const element = table(columns, []);
  const body = /** @type {Element} */ (element.lastElementChild);
  const more = await paged(body, load, (row) => rowOf(columns, row));
  return [h('div.card.flush', body.firstChild ? element : whenEmpty), more];
}

/** A row's first cell. Its link covers the row. @param {string} href @param {string} name @param {Child} [note] @param {{ image_url?: string }} [pictured] */
export const subject = (href, name, note, pictured) =>
  h(
    'div.subject',
    pictured && picture(pictured.image_url, 'thumb'),
    h('div', h('a', { href }, name), note && h('p.hint', note)),
  );

/** The present view's address with one parameter changed. @param {string} name @param {string} value */
export function withParameter(name, value) {
  const url = new URL(location.href);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  return url.href;
}

/** Links that filter a list by `status`. @param {URLSearchParams} query @param {string[][]} statuses values and their labels */
export const statusTabs = (query, statuses) =>
  h(
    'nav.tabs',
    { 'aria-label': t('column.status') },
    [['', t('all')], ...statuses].map(([value = '', label]) =>
      h(
        'a.button.bare',
        {
          href: withParameter('status', value),
          'aria-current': value === (query.get('status') ?? ''),
        },
        label,
      ),
    ),
  );

/** @param {URLSearchParams} query @param {string} label */
export function searchBox(query, label) {
  const input = h('input', {
    type: 'search',
    value: query.get('q') ?? '',
    placeholder: label,
    'aria-label': label,
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(withParameter('q', input.value.trim()));
  };
  return h('form.search', { role: 'search', onsubmit }, input, h('button.button', t('search')));
}

/** Waits for a change, confirms it, and shows its effect. @param {Promise<unknown>} change */
export async function applied(change, message = t('saved')) {
  await change;
  toast(message);
  await redraw();
}

/** @param {{ at: string, what: Child, who: string, note?: Child }} event */
export const timelineEntry = ({ at, what, who, note }) =>
  h(
    'li',
    h('strong', what),
    note && h('p', note),
    h('p.hint', `${dateTime(at, { second: '2-digit' })} · ${who}`),
  );

/** @param {{ actor: string, actor_name?: string }} event */
export const actorOf = ({ actor, actor_name }) =>
  actor_name ?? (actor === 'system' ? t('history.system') : actor);
