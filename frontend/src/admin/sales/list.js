/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, money, number } from '../../lib/format.js';
import { empty } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { listing, page, statusTabs, subject } from '../ui/layout.js';
import { SALE_TONES, saleBadge } from './parts.js';

/** @type {View} */
export default async function view({ query, signal }) {
  const statuses = /** @type {Sale['status'][]} */ (Object.keys(SALE_TONES));
  const status = statuses.find((each) => each === query.get('status'));
  const create = () => h('a.button.primary', { href: '/admin/sales/new' }, t('sales.new'));
  return page(
    { title: t('nav.sales'), actions: create() },
    statusTabs(
      query,
      statuses.map((each) => [each, t(`saleStatus.${each}`)]),
    ),
    await listing(
      (cursor) => api.get('/admin/sales', { query: { status, cursor }, signal }),
      [
        [
          t('column.product'),
          ({ id, product, mode }) =>
            subject(`/admin/sales/${id}`, product.name, t(`mode.${mode}`), product),
        ],
        [t('column.status'), saleBadge],
        [t('sale.starts'), (sale) => dateTime(sale.starts_at)],
        [t('sale.ends'), (sale) => dateTime(sale.ends_at)],
        [t('column.price'), (sale) => money(sale.price, sale.currency), 'number'],
        [
          t('column.freeOfTotal'),
          (sale) => `${number(sale.available)} / ${number(sale.total_stock)}`,
          'number',
        ],
      ],
      status
        ? empty('bolt', t('noMatch'))
        : empty('bolt', t('sales.emptyTitle'), t('sales.emptyText'), create()),
    ),
  );
}
