// Going to pay for an order, and coming back.

/** @import { Address, Order } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { address, redraw, setQuery } from '../../lib/router.js';
import { sleep } from '../../lib/wait.js';
import { Form } from '../../ui/form.jsx';
import { useStore, useTask } from '../../ui/hooks.js';
import { Button, Card, Notice } from '../../ui/parts.jsx';
import { AddressFields, saveAddress } from './address.jsx';
import { awaitsAddress } from './words.js';

/** Marks the address that a provider sends the buyer back to, whether or not they paid. */
const RETURNED = 'returned';
const SLOW_CONFIRMATION_MS = 30_000;

/** Whether the buyer is back from paying, and the server has not yet heard of the money. @param {Order} order */
export function useIsConfirming({ status }) {
  const { searchParams } = new URL(useStore(address), location.origin);
  return status === 'unpaid' && searchParams.has(RETURNED);
}

export function Confirming() {
  const [slow, setSlow] = useState(false);
  useTask((signal) => sleep(SLOW_CONFIRMATION_MS, signal).then(() => setSlow(true)), []);
  return (
    <Notice tone="info" busy>
      <p>{t(slow ? 'confirming.slow' : 'confirming.wait')}</p>
      <div>
        <Button action={() => setQuery({ [RETURNED]: '' })}>{t('confirming.notPaid')}</Button>
      </div>
    </Notice>
  );
}

/** One press saves the address, if it is still needed, and goes on to pay. @param {{ order: Order, usualAddress?: Address }} props */
export function Checkout({ order, usualAddress }) {
  const { id, total, currency } = order;
  const isUnpaid = order.status === 'unpaid';
  /** @param {Values} values */
  async function proceed(values) {
    if (awaitsAddress(order)) await saveAddress(id, values);
    if (!isUnpaid) return redraw();
    const body = { return_url: `/orders/${id}?${RETURNED}=1` };
    location.assign((await api.post('/orders/{id}/payments', { id, body })).action.url);
  }
  return (
    <Form
      action={proceed}
      submit={isUnpaid ? t('order.pay', { total: money(total, currency) }) : t('address.save')}
      kind="hot large"
    >
      {awaitsAddress(order) && (
        <Card title={t('address.title')}>
          <AddressFields address={usualAddress} />
        </Card>
      )}
    </Form>
  );
}
