/** @import { Order } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { orderBadge, orderedUnits } from '../../ui/order.js';
import { paged } from '../../ui/paged.js';
import { empty, picture } from '../../ui/parts.js';

/** @param {Order} order */
const row = (order) =>
  h(
    'li',
    h(
      'a.card.item',
      { href: `/orders/${order.id}` },
      picture(order.image_url, 'thumb'),
      h(
        'div.stack',
        h('h2.name', order.product_name),
        h('p.small.quiet', orderedUnits(order), ' · ', dateTime(order.created_at)),
        h('p.row.spread', orderBadge(order), h('strong', money(order.total, order.currency))),
      ),
    ),
  );

/** @type {View} */
export default async function view({ signal }) {
  const list = h('ul.stack');
  const more = await paged(
    list,
    (cursor) => api.get('/orders', { query: { cursor }, signal }),
    row,
  );
  const browse = h('a.button.primary', { href: '/' }, t('orders.browse'));
  return h(
    'div.medium.stack',
    h('h1', t('orders.title')),
    list.firstChild ? list : empty('bag', t('orders.emptyTitle'), t('orders.emptyText'), browse),
    more,
  );
}
