/** @import { Address, Order, PaymentOption } from '#api' */
/** @import { View } from '#types' */
import { useRef, useState } from 'preact/hooks';
import { api, ignore } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { dateTime, money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { redraw } from '../../lib/router.js';
import { ChangeAddress, useAddressForm } from '../../ui/address.jsx';
import { ask } from '../../ui/dialog.jsx';
import { useLoaded, usePolled, useTask, useTicking } from '../../ui/hooks.js';
import { announce } from '../../ui/messages.jsx';
import { AddressLines, hasTracking, Totals, Tracking } from '../../ui/order.jsx';
import { OrderTerms } from '../../ui/order-terms.jsx';
import { Button, Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { statusAt } from '../sale/phase.js';
import { Checkout, Confirming, useIsConfirming } from './checkout.jsx';
import { CodeToScan } from './methods.jsx';
import { Deadline, HiddenAddress, OrderedItem } from './parts.jsx';
import { awaitsAddress, describeOrder, isPayable } from './words.js';

const REFRESH_MS = { imminent: 1500, unpaid: 5000, underWay: 15_000, settled: 60_000 };

/** @param {Order} order @param {boolean} expectsMoney */
function period(order, expectsMoney) {
  const { status, refund_status } = order;
  if (status === 'unpaid')
    return expectsMoney || !isPayable(order) ? REFRESH_MS.imminent : REFRESH_MS.unpaid;
  const underWay = status === 'paid' || status === 'shipped' || refund_status === 'pending';
  return underWay ? REFRESH_MS.underWay : REFRESH_MS.settled;
}

/** The heading says the same in words. @param {{ order: Order }} props */
function Steps({ order: { status, requires_shipping } }) {
  const reached = ['unpaid', 'paid', 'shipped', 'received', 'completed'].indexOf(status);
  if (reached < 0 || !requires_shipping) return null;
  const names = /** @type {const} */ (['won', 'paid', 'shipped', 'received']);
  return (
    <ol class="steps" aria-hidden="true">
      {names.map((name, place) => (
        <li class={place <= reached ? 'done' : ''}>{t(`step.${name}`)}</li>
      ))}
    </ol>
  );
}

/** @param {{ order: Order }} props */
function Delivery({ order }) {
  const { address, address_hidden } = order;
  const [changing, setChanging] = useState(false);
  if (!address && !address_hidden && !hasTracking(order)) return null;
  return (
    <Card title={t('order.delivery')}>
      {address && <AddressLines address={address} />}
      <HiddenAddress order={order} />
      {!address_hidden && (isPayable(order) || order.status === 'paid') && (
        <div>
          <Button action={() => setChanging(true)}>{t('address.change')}</Button>
        </div>
      )}
      <Tracking order={order} />
      {changing && <ChangeAddress order={order} onClose={() => setChanging(false)} />}
    </Card>
  );
}

/** What to do after an order has lapsed. @param {{ order: Order }} props */
function NextStep({ order: { sale_id: id } }) {
  const sale = useLoaded((signal) => api.get('/sales/{id}', { id, signal }), [id]);
  return (
    <div class="row">
      {sale && statusAt(sale, now()) !== 'ended' && (
        <a class="button primary" href={`/sales/${id}`}>
          {t('order.backToSale')}
        </a>
      )}
      <a class="button" href="/">
        {t('orders.browse')}
      </a>
    </div>
  );
}

/** @param {string} id */
const confirmCancel = (id) =>
  ask({
    title: t('order.cancelTitle'),
    text: t('order.cancelText'),
    confirm: t('order.cancel'),
    dismiss: t('order.keep'),
    danger: true,
    action: () => api.post('/orders/{id}/cancel', { id }).then(redraw),
  });

/** @param {string} id */
const confirmReceipt = (id) =>
  ask({
    title: t('order.receiveTitle'),
    text: t('order.receiveText'),
    confirm: t('order.receive'),
    action: () => api.post('/orders/{id}/receive', { id }).then(redraw),
  });

/** @param {{ first: Order, options: PaymentOption[], usualAddress?: Address }} props */
function OrderPage({ first, options, usualAddress }) {
  const { id } = first;
  const returned = useIsConfirming(first);
  const [code, setCode] = useState(/** @type {{ picture: string, total: number } | null} */ (null));
  const load = (/** @type {AbortSignal} */ signal) => api.get('/orders/{id}', { id, signal });
  const order = usePolled(first, load, (latest) => period(latest, returned || !!code)).value;
  const { status, refund_status, refunded_amount, currency } = order;
  const confirming = returned && status === 'unpaid';
  const payable = useTicking(() => isPayable(order)) && !confirming;
  const { title, text } = confirming
    ? { title: t('confirming.title'), text: t('confirming.text') }
    : describeOrder(order);
  const addressForm = useAddressForm(order, usualAddress);
  const firstTitle = useRef(title);
  useTask(() => title === firstTitle.current || announce(title), [title]);

  return (
    <div class="stack loose order">
      <div class="stack tight">
        <h1>{title}</h1>
        <p class="quiet">{text}</p>
      </div>
      <Steps order={order} />
      {order.test_payment && <Notice tone="info">{t('pay.wasTest')}</Notice>}
      {confirming && <Confirming />}
      {payable && code?.total === order.total && (
        <CodeToScan order={order} picture={code.picture} onClose={() => setCode(null)} />
      )}
      {payable && <Deadline order={order} />}
      {(status === 'expired' || status === 'cancelled') && <NextStep order={order} />}
      <div class="halves">
        <section class="card stack">
          <OrderedItem order={order} />
          <Totals order={awaitsAddress(order) ? addressForm.priced : order} />
          <Facts kind="part small">
            <Fact name={t('order.refund')}>
              {refund_status &&
                joined([
                  refunded_amount > 0 && money(refunded_amount, currency),
                  t(`refund.${refund_status}`),
                ])}
            </Fact>
            <Fact name={t('order.placed')}>{dateTime(order.created_at)}</Fact>
            <OrderTerms id={id} path="/orders/{id}/terms" />
            <Fact name={t('order.number')}>
              <span class="figures">{order.number}</span>
            </Fact>
          </Facts>
        </section>
        <div class="stack">
          <Delivery order={order} />
          {(payable || (status === 'paid' && awaitsAddress(order))) && (
            <Checkout order={order} options={options} addressForm={addressForm} onCode={setCode} />
          )}
          {payable && (
            <Button kind="bare" action={() => confirmCancel(id)}>
              {t('order.cancel')}
            </Button>
          )}
          {status === 'shipped' && (
            <Button kind="primary large" action={() => confirmReceipt(id)}>
              {t('order.receive')}
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

/** @type {View} */
export async function orderView({ id, signal }) {
  const [order] = await Promise.all([api.get('/orders/{id}', { id, signal }), clockIsSet]);
  const [usualAddress, ways] = await Promise.all([
    awaitsAddress(order)
      ? api.get('/me/address', { signal }).catch(ignore('not_found'))
      : undefined,
    order.status === 'unpaid' ? api.get('/orders/{id}/payment-options', { id, signal }) : undefined,
  ]);
  return <OrderPage first={order} options={ways?.items ?? []} usualAddress={usualAddress} />;
}
