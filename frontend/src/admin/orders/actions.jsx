// What an administrator can do to an order.

/** @import { Charge, Order } from '#api' */
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox, MoneyField, readMoney } from '../ui/fields.jsx';
import { applied } from '../ui/layout.jsx';

/** @param {Order} order */
const markPaid = ({ id, total, currency }) =>
  ask({
    title: t('orders.markPaid'),
    text: t('orders.markPaidText'),
    fields: (
      <>
        <Field
          label={t('orders.reference')}
          name="reference"
          required
          maxLength={255}
          hint={t('orders.referenceHint')}
        />
        <MoneyField
          label={t('orders.amount', { currency })}
          name="amount"
          minor={total}
          currency={currency}
        />
      </>
    ),
    confirm: t('orders.markPaid'),
    action(values) {
      const body = {
        reference: values('reference'),
        amount: readMoney(values, 'amount', currency),
        currency,
      };
      return applied(api.post('/admin/orders/{id}/payments', { id, body }));
    },
  });

/** @param {Order} order @param {string} title */
const ship = ({ id, carrier, tracking_number }, title) =>
  ask({
    title,
    fields: (
      <>
        <Field label={t('order.carrier')} name="carrier" defaultValue={carrier} maxLength={100} />
        <Field
          label={t('order.tracking')}
          name="tracking_number"
          defaultValue={tracking_number}
          maxLength={100}
        />
      </>
    ),
    confirm: title,
    action(values) {
      const body = { carrier: values('carrier'), tracking_number: values('tracking_number') };
      return applied(api.post('/admin/orders/{id}/ship', { id, body }));
    },
  });

/** @param {Order} order */
const refund = ({ id, total, currency, payment_method }) =>
  ask({
    title: t('orders.refundTitle', { total: money(total, currency) }),
    text: t(payment_method === 'external' ? 'orders.refundByHand' : 'orders.refundText'),
    fields: <Checkbox label={t('orders.restock')} name="restock" />,
    confirm: t('order.refund'),
    danger: true,
    action: (values) =>
      applied(
        api.post('/admin/orders/{id}/refund', { id, body: { restock: !!values('restock') } }),
      ),
  });

/** @param {{ order: Order }} props */
export function OrderActions({ order }) {
  const { status } = order;
  const shipping = t(status === 'paid' ? 'orders.ship' : 'orders.editTracking');
  return (
    <>
      {['paid', 'shipped', 'received', 'completed'].includes(status) && (
        <Button kind="danger" action={() => refund(order)}>
          {t('order.refund')}
        </Button>
      )}
      {(status === 'unpaid' || status === 'expired') && (
        <Button kind="primary" action={() => markPaid(order)}>
          {t('orders.markPaid')}
        </Button>
      )}
      {(status === 'paid' || status === 'shipped') && (
        <Button kind={status === 'paid' ? 'primary' : ''} action={() => ship(order, shipping)}>
          {shipping}
        </Button>
      )}
    </>
  );
}

/** @param {Charge} charge */
export const retryRefund = ({ id }) =>
  ask({
    title: t('orders.retryRefund'),
    fields: <Checkbox label={t('orders.refundMyself')} name="manual" />,
    confirm: t('orders.retryRefund'),
    action: (values) =>
      applied(
        api.post('/admin/charges/{id}/retry-refund', { id, body: { manual: !!values('manual') } }),
      ),
  });
