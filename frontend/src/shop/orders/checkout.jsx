// Going to pay for an order, and coming back.

/** @import { Order } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
/** @import { useAddressForm } from '../../ui/address.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { address, redraw, setQuery } from '../../lib/router.js';
import { sleep } from '../../lib/wait.js';
import { Form } from '../../ui/form.jsx';
import { useStore, useTask } from '../../ui/hooks.js';
import { Button, Card, Notice } from '../../ui/parts.jsx';
import { awaitsFee } from '../../ui/shipping.jsx';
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

/**
 * One press saves the address, if it is still needed, and goes on to pay.
 * @param {{ order: Order, addressForm: ReturnType<typeof useAddressForm> }} props
 */
export function Checkout({ order, addressForm }) {
  const { id } = order;
  const shown = awaitsAddress(order) ? addressForm.priced : order;
  /** @param {Values} values */
  async function proceed(values) {
    const { status } = awaitsAddress(order) ? await addressForm.save(values) : order;
    if (status !== 'unpaid') return redraw();
    const body = { return_url: `/orders/${id}?${RETURNED}=1` };
    location.assign((await api.post('/orders/{id}/payments', { id, body })).action.url);
  }
  function label() {
    if (awaitsFee(shown)) return t('order.continue');
    if (shown.status !== 'unpaid' || shown.total === 0) return t('address.save');
    return t('order.pay', { total: money(shown.total, shown.currency) });
  }
  return (
    <Form action={proceed} submit={label()} kind="hot large">
      {awaitsAddress(order) && <Card title={t('address.title')}>{addressForm.fields}</Card>}
    </Form>
  );
}
