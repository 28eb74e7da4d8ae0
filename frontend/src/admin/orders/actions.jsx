// What staff can do to an order.

/** @import { Order } from '#api' */
import { api, refused } from '../../lib/api.js';
import { zonedTime } from '../../lib/format.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { MoneyField, readMoney, readTime, TimeField } from '../ui/fields.jsx';
import { isStanding } from './badges.jsx';
import { orderChanged } from './changed.js';
import { refund } from './refund.jsx';
import { ship } from './shipment.jsx';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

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
      return orderChanged(api.post('/admin/orders/{id}/payments', { id, body }));
    },
  });

/** @param {Order} order */
const cancel = ({ id }) =>
  ask({
    title: t('order.cancelTitle'),
    text: t('orders.cancelText'),
    confirm: t('order.cancel'),
    dismiss: t('order.keep'),
    danger: true,
    action: () => orderChanged(api.post('/admin/orders/{id}/cancel', { id })),
  });

/** @param {Order} order */
const extend = ({ id, pay_by }) =>
  ask({
    title: t('orders.extend'),
    text: t('orders.extendText', { time: zonedTime(pay_by) }),
    fields: (
      <TimeField
        label={t('orders.payBy')}
        name="pay_by"
        instant={Math.ceil((Date.parse(pay_by) + DAY_MS) / MINUTE_MS) * MINUTE_MS}
      />
    ),
    confirm: t('save'),
    async action(values) {
      const body = { pay_by: readTime(values, 'pay_by') };
      await orderChanged(api.post('/admin/orders/{id}/extend', { id, body })).catch((error) => {
        throw refused(error, 'invalid_request')
          ? new Fault('pay_by', t('orders.payByRange'))
          : error;
      });
    },
  });

/** @param {{ order: Order }} props */
function MoneyActions({ order }) {
  const { status } = order;
  return (
    <>
      {isStanding(order) && (
        <Button kind="danger" action={() => refund(order)}>
          {t('order.refund')}
        </Button>
      )}
      {status === 'unpaid' && (
        <>
          <Button kind="danger" action={() => cancel(order)}>
            {t('order.cancel')}
          </Button>
          <Button action={() => extend(order)}>{t('orders.extend')}</Button>
        </>
      )}
      {(status === 'unpaid' || status === 'expired') && (
        <Button kind="primary" action={() => markPaid(order)}>
          {t('orders.markPaid')}
        </Button>
      )}
    </>
  );
}

/** @param {{ order: Order }} props */
export function OrderActions({ order }) {
  const { id, status } = order;
  const shipping = t(status === 'paid' ? 'orders.ship' : 'orders.editTracking');
  return (
    <>
      {may('orders') && <MoneyActions order={order} />}
      {(status === 'paid' || status === 'shipped') && (
        <>
          <a class="button" href={`/admin/orders/packing-slips?order=${id}`}>
            {t('slips.one')}
          </a>
          <Button kind={status === 'paid' ? 'primary' : ''} action={() => ship(order, shipping)}>
            {shipping}
          </Button>
        </>
      )}
    </>
  );
}
