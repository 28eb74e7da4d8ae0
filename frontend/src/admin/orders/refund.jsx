/** @import { Charge, Order } from '#api' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault } from '../../ui/form.jsx';
import { t } from '../i18n.js';
import { Checkbox, MoneyField, readMoney } from '../ui/fields.jsx';
import { orderChanged } from './changed.js';

/** @param {{ left: number, currency: string }} props */
function RefundFields({ left, currency }) {
  const [isPart, setPart] = useState(false);
  return (
    <>
      {left > 1 && (
        <Checkbox
          label={t('orders.refundPart')}
          name="part"
          onChange={(event) => setPart(event.currentTarget.checked)}
        />
      )}
      {isPart ? (
        <MoneyField
          label={t('orders.amount', { currency })}
          name="amount"
          currency={currency}
          hint={t('orders.refundPartHint')}
        />
      ) : (
        <>
          <Checkbox label={t('orders.restock')} name="restock" />
          <strong>{t('orders.refundAll', { amount: money(left, currency) })}</strong>
        </>
      )}
    </>
  );
}

/** @param {Order} order */
export function refund({ id, total, refunded_amount, currency, payment_method }) {
  const left = total - refunded_amount;
  ask({
    title: t('orders.refundTitle'),
    text: t(payment_method === 'external' ? 'orders.refundByHand' : 'orders.refundText'),
    fields: <RefundFields left={left} currency={currency} />,
    confirm: t('order.refund'),
    danger: true,
    action(values) {
      const amount = values('part') ? readMoney(values, 'amount', currency) : undefined;
      if (amount !== undefined && (amount < 1 || amount >= left))
        throw new Fault('amount', t('orders.refundPartRange', { amount: money(left, currency) }));
      const body = { amount, restock: !!values('restock') };
      return orderChanged(api.post('/admin/orders/{id}/refund', { id, body }));
    },
  });
}

/** @param {Charge} charge */
export const retryRefund = ({ id }) =>
  ask({
    title: t('orders.retryRefund'),
    fields: <Checkbox label={t('orders.refundMyself')} name="manual" />,
    confirm: t('orders.retryRefund'),
    action: (values) =>
      orderChanged(
        api.post('/admin/charges/{id}/retry-refund', { id, body: { manual: !!values('manual') } }),
      ),
  });
