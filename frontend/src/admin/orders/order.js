/** @import { Charge, OrderEvent } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, money, zonedTime } from '../../lib/format.js';
import { addressLines, ORDER_TONES, orderBadge, orderedUnits, totals } from '../../ui/order.js';
import { button, card, facts, notice } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { actorOf, page, split, subject, timelineEntry } from '../ui/layout.js';
import { orderActions, retryRefund } from './actions.js';

/** @param {Charge} charge */
const chargeFacts = (charge) => [
  facts([
    [t(`method.${charge.method}`), h('strong', money(charge.amount, charge.currency))],
    [t('orders.reference'), h('code', charge.reference)],
    [t('column.created'), dateTime(charge.created_at)],
    [t('order.refund'), charge.refund_status && t(`refund.${charge.refund_status}`)],
  ]),
  charge.refund_status === 'failed' &&
    notice(
      'hot',
      h('p', charge.refund_error),
      h(
        'div',
        button(t('orders.retryRefund'), () => retryRefund(charge)),
      ),
    ),
];

/** @param {OrderEvent} event */
function historyEntry({ at, action, actor = '', actor_name, note }) {
  const key = /** @type {'status.paid'} */ (
    `${action in ORDER_TONES ? 'status' : 'orderEvent'}.${action}`
  );
  return timelineEntry({ at, what: t(key), who: actorOf({ actor, actor_name }), note });
}

/** @type {View} */
export default async function view({ id, signal }) {
  const order = await api.get('/admin/orders/{id}', { id, signal });
  const { address, carrier, tracking_number } = order;
  const units = [orderedUnits(order), order.sku].filter(Boolean).join(' · ');
  return page(
    {
      title: order.product_name,
      back: ['/admin/orders', t('nav.orders')],
      tag: orderBadge(order),
      note: h('code', id),
      actions: orderActions(order),
    },
    order.status === 'unpaid' &&
      notice('warn', t('orders.heldUntil', { time: zonedTime(order.pay_by) })),
    split(
      [
        h(
          'section.card.stack',
          subject(`/admin/sales/${order.sale_id}`, order.product_name, units, order),
          totals(order),
        ),
        order.charges.length > 0 && card(t('orders.charges'), order.charges.map(chargeFacts)),
        card(t('history.title'), h('ol.timeline', order.history.map(historyEntry).reverse())),
      ],
      [
        card(
          t('orders.buyer'),
          facts([
            [
              t('account.nickname'),
              h(
                'a',
                { href: `/admin/accounts/${order.buyer_id}` },
                order.buyer_nickname || order.buyer_id,
              ),
            ],
            [t('orders.login'), order.buyer_login],
            [t('accounts.externalId'), order.buyer_external_id],
            [t('orders.channel'), order.channel],
          ]),
        ),
        order.requires_shipping &&
          card(
            t('address.title'),
            address ? addressLines(address) : h('p.quiet', t('orders.noAddress')),
            (carrier || tracking_number) &&
              facts([
                [t('order.carrier'), carrier],
                [t('order.tracking'), tracking_number],
              ]),
          ),
      ],
    ),
  );
}
