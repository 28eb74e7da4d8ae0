// What an administrator can do to an order.

/** @import { Charge, Order } from '#api' */
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { ask } from '../../ui/dialog.js';
import { field } from '../../ui/form.js';
import { button } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { checkbox, moneyField, readMoney } from '../ui/fields.js';
import { applied } from '../ui/layout.js';

/** @param {Order} order */
const markPaid = ({ id, total, currency }) =>
  ask(
    { title: t('orders.markPaid'), text: t('orders.markPaidText'), confirm: t('orders.markPaid') },
    (values) => {
      const body = {
        reference: values('reference'),
        amount: readMoney(values, 'amount', currency),
        currency,
      };
      return applied(api.post('/admin/orders/{id}/payments', { id, body }));
    },
    field(
      t('orders.reference'),
      'reference',
      { required: true, maxLength: 255 },
      t('orders.referenceHint'),
    ),
    moneyField(t('orders.amount', { currency }), 'amount', total, currency),
  );

/** @param {Order} order @param {string} title */
const ship = ({ id, carrier, tracking_number }, title) =>
  ask(
    { title, confirm: title },
    (values) => {
      const body = { carrier: values('carrier'), tracking_number: values('tracking_number') };
      return applied(api.post('/admin/orders/{id}/ship', { id, body }));
    },
    field(t('order.carrier'), 'carrier', { value: carrier, maxLength: 100 }),
    field(t('order.tracking'), 'tracking_number', { value: tracking_number, maxLength: 100 }),
  );

/** @param {Order} order */
const refund = ({ id, total, currency, payment_method }) =>
  ask(
    {
      title: t('orders.refundTitle', { total: money(total, currency) }),
      text: t(payment_method === 'external' ? 'orders.refundByHand' : 'orders.refundText'),
      confirm: t('order.refund'),
      danger: true,
    },
    (values) =>
      applied(
        api.post('/admin/orders/{id}/refund', { id, body: { restock: !!values('restock') } }),
      ),
    checkbox(t('orders.restock'), 'restock', false),
  );

/** @param {Order} order */
export function orderActions(order) {
  const { status } = order;
  const shipping = t(status === 'paid' ? 'orders.ship' : 'orders.editTracking');
  return [
    ['paid', 'shipped', 'received', 'completed'].includes(status) &&
      button(t('order.refund'), () => refund(order), 'danger'),
    (status === 'unpaid' || status === 'expired') &&
      button(t('orders.markPaid'), () => markPaid(order), 'primary'),
    (status === 'paid' || status === 'shipped') &&
      button(shipping, () => ship(order, shipping), status === 'paid' ? 'primary' : ''),
  ];
}

/** @param {Charge} charge */
export const retryRefund = ({ id }) =>
  ask(
    { title: t('orders.retryRefund'), confirm: t('orders.retryRefund') },
    (values) =>
      applied(
        api.post('/admin/charges/{id}/retry-refund', { id, body: { manual: !!values('manual') } }),
      ),
    checkbox(t('orders.refundMyself'), 'manual', false),
  );
