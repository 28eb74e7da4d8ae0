/** @import { Order } from '#api' */
/** @import { View } from '#types' */
import { api, urlOf } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, money } from '../../lib/format.js';
import { ORDER_TONES, orderBadge, orderedUnits } from '../../ui/order.js';
import { badge, empty, notice } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { listing, page, searchBox, statusTabs, subject, withParameter } from '../ui/layout.js';

/** @param {Order} order */
const badges = (order) =>
  h(
    'span.badges',
    orderBadge(order),
    order.refund_status === 'failed' && badge('hot', t('orderEvent.refund_failed')),
  );

/** @type {View} */
export default async function view({ query, signal }) {
  const statuses = /** @type {Order['status'][]} */ (Object.keys(ORDER_TONES));
  const filter = {
    sale_id: query.get('sale_id') ?? undefined,
    status: statuses.find((each) => each === query.get('status')),
    refund_status: query.has('failed_refunds') ? /** @type {const} */ ('failed') : undefined,
    q: query.get('q') ?? undefined,
  };
  const [sale, failedRefunds, orders] = await Promise.all([
    filter.sale_id ? api.get('/admin/sales/{id}', { id: filter.sale_id, signal }) : undefined,
    api.get('/admin/orders', { query: { refund_status: 'failed', limit: 1 }, signal }),
    listing(
      (cursor) => api.get('/admin/orders', { query: { ...filter, cursor }, signal }),
      [
        [
          t('column.product'),
          (it) => subject(`/admin/orders/${it.id}`, it.product_name, orderedUnits(it), it),
        ],
        [
          t('orders.buyer'),
          (it) => h('div', it.buyer_nickname, h('p.hint', it.buyer_login ?? it.buyer_external_id)),
        ],
        [t('column.status'), badges],
        [t('order.placed'), (it) => dateTime(it.created_at)],
        [t('order.total'), (it) => money(it.total, it.currency), 'number'],
      ],
      empty('bag', t(Object.values(filter).some(Boolean) ? 'noMatch' : 'orders.emptyTitle')),
    ),
  ]);
  /** @param {string} name @param {string} label */
  const narrowedTo = (name, label) =>
    h('a.button', { href: withParameter(name, ''), title: t('orders.clearFilter') }, label, ' ×');
  return page(
    {
      title: t('nav.orders'),
      actions: h(
        'a.button',
        { href: urlOf('/admin/orders.csv', { query: filter }) },
        t('orders.export'),
      ),
    },
    !filter.refund_status &&
      failedRefunds.items.length > 0 &&
      notice('hot', h('a', { href: '/admin/orders?failed_refunds=1' }, t('orders.refundsFailed'))),
    h(
      'div.row',
      searchBox(query, t('orders.search')),
      sale && narrowedTo('sale_id', sale.product.name),
      filter.refund_status && narrowedTo('failed_refunds', t('orderEvent.refund_failed')),
    ),
    statusTabs(
      query,
      statuses.map((each) => [each, t(`status.${each}`)]),
    ),
    orders,
  );
}
