// An order, as both the buyer and the merchant see it.

/** @import { Address, Order } from '#api' */
/** @import { Tone } from './parts.jsx' */
import { joined } from '../lib/bidi.js';
import { money } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { countryName } from './countries.jsx';
import { Fact, Facts } from './parts.jsx';
import { awaitsFee, feeText, totalText } from './shipping.jsx';

/** @type {Record<Order['status'], Tone>} */
export const ORDER_TONES = {
  unpaid: 'warn',
  paid: 'info',
  shipped: 'info',
  received: 'good',
  completed: 'good',
  expired: 'plain',
  cancelled: 'plain',
  refunded: 'plain',
};

/** "42 · Qty 2". @param {{ variant_name?: string, quantity: number }} units */
export const orderedUnits = ({ variant_name, quantity }) =>
  joined([variant_name, t('order.quantity', { quantity })]);

/** @param {{ order: Order }} props */
export function Totals({ order }) {
  const { unit_price, quantity, shipping_fee, requires_shipping, currency } = order;
  return (
    <Facts kind="sum">
      <Fact name={t('order.subtotal')}>{money(unit_price * quantity, currency)}</Fact>
      <Fact name={t('order.shipping')}>
        {awaitsFee(order)
          ? t('shipping.byCountry')
          : (requires_shipping || shipping_fee > 0) && feeText(shipping_fee, currency)}
      </Fact>
      <Fact name={t('order.total')}>{totalText(order)}</Fact>
    </Facts>
  );
}

/** Chinese addresses run from the largest place to the smallest. @param {{ address: Address }} props */
export function AddressLines({ address }) {
  const { name, phone_display, line1, line2, district, city, region, postal_code, country } =
    address;
  const lines =
    country === 'CN'
      ? [
          [countryName(country), region, city !== region && city, district, postal_code],
          [line1],
          [line2],
        ]
      : [[line1], [line2], [district], [city, region, postal_code], [countryName(country)]];
  return (
    <div class="address">
      <p>
        <strong>
          <bdi>{name}</bdi>
        </strong>{' '}
        <bdi class="quiet" dir="ltr">
          {phone_display}
        </bdi>
      </p>
      {lines.map((parts) => parts.some(Boolean) && <p>{joined(parts, ' ')}</p>)}
    </div>
  );
}

/** @param {Order} order */
export const hasTracking = (order) => !!(order.carrier || order.tracking_number);

/** @param {{ order: Order }} props */
export const Tracking = ({ order }) =>
  hasTracking(order) ? (
    <Facts>
      <Fact name={t('order.carrier')}>{order.carrier}</Fact>
      <Fact name={t('order.tracking')}>{order.tracking_number}</Fact>
    </Facts>
  ) : null;
