/** @import { Charge, Order } from '#api' */
/** @import { View } from '#types' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime, money, zonedTime } from '../../lib/format.js';
import { ChangeAddress } from '../../ui/address.jsx';
import { AddressLines, hasTracking, orderedUnits, Totals, Tracking } from '../../ui/order.jsx';
import { OrderTerms } from '../../ui/order-terms.jsx';
import { Button, Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { Page, Split, Subject } from '../ui/layout.jsx';
import { OrderActions } from './actions.jsx';
import { cautionsAbout, OrderBadges } from './badges.jsx';
import { History } from './history.jsx';
import { retryRefund } from './refund.jsx';
import { selection } from './selection.js';
import { undoShipment } from './shipment.jsx';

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
        {charge.refund_status &&
          joined([
            money(charge.refunded_amount, charge.currency),
            t(`refund.${charge.refund_status}`),
          ])}
      </Fact>
    </Facts>
    {charge.refund_status === 'failed' && (
      <Notice tone="hot">
        <p>{charge.refund_error}</p>
        {may('orders') && (
          <div>
            <Button action={() => retryRefund(charge)}>{t('orders.retryRefund')}</Button>
          </div>
        )}
      </Notice>
    )}
  </>
);

/** @param {{ order: Order }} props */
function Delivery({ order }) {
  const { address, address_hidden, status } = order;
  const [changing, setChanging] = useState(false);
  const isOpen = status === 'unpaid' || status === 'paid' || (status === 'shipped' && !address);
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
      {order.requires_shipping && isOpen && may('orders') && (
        <div>
          <Button action={() => setChanging(true)}>
            {t(address ? 'address.change' : 'address.add')}
          </Button>
        </div>
      )}
      <Tracking order={order} />
      {status === 'shipped' && (
        <div>
          <Button action={() => undoShipment(order)}>{t('orders.undoShipment')}</Button>
        </div>
      )}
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
          <a href={may('accounts') ? `/admin/accounts/${order.buyer_id}` : undefined}>
            {order.buyer_nickname || order.buyer_id}
          </a>
        </Fact>
        <Fact name={t('orders.login')}>{order.buyer_login_display}</Fact>
        <Fact name={t('accounts.externalId')}>{order.buyer_external_id}</Fact>
        <Fact name={t('orders.channel')}>{order.channel}</Fact>
        <OrderTerms id={order.id} path="/admin/orders/{id}/terms" />
      </Facts>
    </Card>
    {(order.requires_shipping || hasTracking(order) || order.status === 'shipped') && (
      <Delivery order={order} />
    )}
  </>
);

/** @type {View} */
export async function orderView({ id, signal }) {
  const order = await api.get('/admin/orders/{id}', { id, signal });
  return (
    <Page
      title={order.product_name}
      back={[selection.get().list, t('nav.orders')]}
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
      {cautionsAbout(order).map((text) => (
        <Notice tone="hot">{text}</Notice>
      ))}
      <Split side={<Recipient order={order} />}>
        <section class="card stack">
          <Subject
            href={`${may('sales') ? '/admin/sales/' : '/admin/orders?sale_id='}${order.sale_id}`}
            name={order.product_name}
            note={joined([
              order.variant_name,
              orderedUnits({ quantity: order.quantity }),
              order.sku,
            ])}
            pictured={order}
          />
          <Totals order={order} />
          {order.refunded_amount > 0 && (
            <Facts>
              <Fact name={t('orders.refundedAmount')}>
                {money(order.refunded_amount, order.currency)}
              </Fact>
            </Facts>
          )}
        </section>
        {order.charges.length > 0 && (
          <Card title={t('orders.charges')}>
            {order.charges.map((charge) => (
              <ChargeFacts key={charge.id} charge={charge} />
            ))}
          </Card>
        )}
        <History order={order} />
      </Split>
    </Page>
  );
}
