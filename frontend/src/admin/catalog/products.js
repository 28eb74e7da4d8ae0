/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, money } from '../../lib/format.js';
import { empty } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { listing, page, searchBox, subject } from '../ui/layout.js';

const createLink = () => h('a.button.primary', { href: '/admin/products/new' }, t('products.new'));

export const noProducts = () =>
  empty('box', t('products.emptyTitle'), t('products.emptyText'), createLink());

/** @type {View} */
export default async function view({ query, signal }) {
  const q = query.get('q') ?? undefined;
  return page(
    { title: t('nav.products'), actions: createLink() },
    searchBox(query, t('products.search')),
    await listing(
      (cursor) => api.get('/admin/products', { query: { q, cursor }, signal }),
      [
        [t('column.product'), (it) => subject(`/admin/products/${it.id}`, it.name, it.title, it)],
        [t('products.brand'), (it) => it.brand],
        [t('column.created'), (it) => dateTime(it.created_at)],
        [t('products.listPrice'), (it) => money(it.list_price, it.currency), 'number'],
      ],
      q ? empty('box', t('noMatch')) : noProducts(),
    ),
  );
}
