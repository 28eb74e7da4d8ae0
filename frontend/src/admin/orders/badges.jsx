// What staff should notice about an order.

/** @import { Order } from '#api' */
import { ORDER_TONES } from '../../ui/order.jsx';
import { Badge } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** It is paid for, and not refunded in full. @param {Order} order */
export const isStanding = ({ status }) =>
  ['paid', 'shipped', 'received', 'completed'].includes(status);

/** @param {Order} order */
export const lacksAddress = ({ requires_shipping, address }) => requires_shipping && !address;

/** Why the shop may never have the money. The demo's payments are meant to be shipped. @param {Order} order */
export const cautionsAbout = ({ dispute_status, test_payment, payment_method }) =>
  [
    dispute_status === 'open' && t('orders.disputeOpenText'),
    dispute_status === 'lost' && t('orders.disputeLostText'),
    test_payment && payment_method !== 'demo' && t('reason.order_is_test'),
  ].filter((text) => text !== false);

/** @param {{ order: Order }} props */
export function OrderBadges({ order }) {
  const { status, refund_status, dispute_status, address, address_hidden } = order;
  const toShip = status === 'paid';
  return (
    <span class="badges">
      <Badge tone={ORDER_TONES[status]}>{t(`status.${status}`)}</Badge>
      {order.test_payment && <Badge tone="warn">{t('orders.testPayment')}</Badge>}
      {dispute_status && (
        <Badge tone={dispute_status === 'won' ? 'plain' : 'hot'}>
          {t(`orderEvent.dispute_${dispute_status}`)}
        </Badge>
      )}
      {isStanding(order) && order.refunded_amount > 0 && (
        <Badge tone="plain">{t('orderEvent.partly_refunded')}</Badge>
      )}
      {refund_status === 'failed' && <Badge tone="hot">{t('orderEvent.refund_failed')}</Badge>}
      {toShip && lacksAddress(order) && <Badge tone="warn">{t('status.needsAddress')}</Badge>}
      {toShip && address?.confirmed && <Badge tone="warn">{t('orders.checkAddress')}</Badge>}
      {toShip && address_hidden && <Badge tone="warn">{t('orders.addressHidden')}</Badge>}
    </span>
  );
}
