/** @import { Charge, Order, OrderEvent } from '#api' */
/** @import { View } from '#types' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime, money, zonedTime } from '../../lib/format.js';
import { ChangeAddress } from '../../ui/address.jsx';
import {
  AddressLines,
  hasTracking,
  ORDER_TONES,
  orderedUnits,
  Totals,
  Tracking,
} from '../../ui/order.jsx';
import { OrderTerms } from '../../ui/order-terms.jsx';
import { Badge, Button, Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page, Split, Subject, TimelineEntry } from '../ui/layout.jsx';
import { OrderActions, retryRefund } from './actions.jsx';

/** @param {{ order: Order }} props */
export const OrderBadges = ({ order: { status, refund_status, address, address_hidden } }) => (
  <span class="badges">
    <Badge tone={ORDER_TONES[status]}>{t(`status.${status}`)}</Badge>
    {refund_status === 'failed' && <Badge tone="hot">{t('orderEvent.refund_failed')}</Badge>}
    {status === 'paid' && address?.confirmed && (
      <Badge tone="warn">{t('orders.checkAddress')}</Badge>
    )}
    {status === 'paid' && address_hidden && <Badge tone="warn">{t('orders.addressHidden')}</Badge>}
  </span>
);

/** @param {{ charge: Charge }} props */
const ChargeFacts = ({ charge }) => (
  <>
    <Facts>
      <Fact name={t(`method.${charge.method}`)}>
        <strong>{money(charge.amount, charge.currency)}</strong>
      </Fact>
      <Fact name={t('orders.reference')}>
        <code>{charge.reference}</code>
      </Fact>
      <Fact name={t('column.created')}>{dateTime(charge.created_at)}</Fact>
      <Fact name={t('order.refund')}>
        {charge.refund_status && t(`refund.${charge.refund_status}`)}
      </Fact>
    </Facts>
    {charge.refund_status === 'failed' && (
      <Notice tone="hot">
        <p>{charge.refund_error}</p>
        <div>
          <Button action={() => retryRefund(charge)}>{t('orders.retryRefund')}</Button>
        </div>
      </Notice>
    )}
  </>
);

/** @param {{ event: OrderEvent }} props */
function HistoryEntry({ event }) {
  const { action, note } = event;
  const key = /** @type {'status.paid'} */ (
    `${action in ORDER_TONES ? 'status' : 'orderEvent'}.${action}`
  );
  return <TimelineEntry event={event} what={t(key)} note={note} />;
}

/** @param {{ order: Order }} props */
function Delivery({ order }) {
  const { address, address_hidden, status } = order;
  const [changing, setChanging] = useState(false);
  return (
    <Card title={t('order.delivery')}>
      {address ? <AddressLines address={address} /> : <p class="quiet">{t('orders.noAddress')}</p>}
      {address?.confirmed && <Notice tone="warn">{t('orders.addressConfirmed')}</Notice>}
      {address_hidden && (
        <Notice tone="info">
          <strong>{t('orders.addressHidden')}</strong>
          <p>{t('orders.addressHiddenText')}</p>
        </Notice>
      )}
      {order.requires_shipping && (status === 'unpaid' || status === 'paid') && (
        <div>
          <Button action={() => setChanging(true)}>
            {t(address ? 'address.change' : 'address.add')}
          </Button>
        </div>
      )}
      <Tracking order={order} />
      {changing && (
        <ChangeAddress
          order={order}
          path="/admin/orders/{id}/address"
          onClose={() => setChanging(false)}
        />
      )}
    </Card>
  );
}

/** @param {{ order: Order }} props */
const Recipient = ({ order }) => (
  <>
    <Card title={t('orders.buyer')}>
      <Facts>
        <Fact name={t('account.nickname')}>
          <a href={`/admin/accounts/${order.buyer_id}`}>{order.buyer_nickname || order.buyer_id}</a>
        </Fact>
        <Fact name={t('orders.login')}>{order.buyer_login_display}</Fact>
        <Fact name={t('accounts.externalId')}>{order.buyer_external_id}</Fact>
        <Fact name={t('orders.channel')}>{order.channel}</Fact>
        <OrderTerms id={order.id} path="/admin/orders/{id}/terms" />
      </Facts>
    </Card>
    {(order.requires_shipping || hasTracking(order)) && <Delivery order={order} />}
  </>
);

/** @type {View} */
export async function orderView({ id, signal }) {
  const order = await api.get('/admin/orders/{id}', { id, signal });
  return (
    <Page
      title={order.product_name}
      back={['/admin/orders', t('nav.orders')]}
      tag={<OrderBadges order={order} />}
      note={
        <>
          #{order.number} · <code>{id}</code>
        </>
      }
      actions={<OrderActions order={order} />}
    >
      {order.status === 'unpaid' && (
        <Notice tone="warn">{t('orders.heldUntil', { time: zonedTime(order.pay_by) })}</Notice>
      )}
      <Split side={<Recipient order={order} />}>
        <section class="card stack">
          <Subject
            href={`/admin/sales/${order.sale_id}`}
            name={order.product_name}
            note={joined([
              order.variant_name,
              orderedUnits({ quantity: order.quantity }),
              order.sku,
            ])}
            pictured={order}
          />
          <Totals order={order} />
        </section>
        {order.charges.length > 0 && (
          <Card title={t('orders.charges')}>
            {order.charges.map((charge) => (
              <ChargeFacts key={charge.id} charge={charge} />
            ))}
          </Card>
        )}
        <Card title={t('history.title')}>
          <ol class="timeline">
            {order.history.map((event) => <HistoryEntry event={event} />).reverse()}
          </ol>
        </Card>
      </Split>
    </Page>
  );
}
