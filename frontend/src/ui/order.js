// An order, as both the buyer and the merchant see it.

/** @import { Address, Order } from '#api' */
/** @import { Tone } from './parts.js' */
import { h } from '../lib/dom.js';
import { money } from '../lib/format.js';
import { locale, t } from '../lib/i18n.js';
import { badge, facts } from './parts.js';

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

export const countryNames = new Intl.DisplayNames(locale, { type: 'region' });

/** @param {Order} order */
export const orderBadge = ({ status }) => badge(ORDER_TONES[status], t(`status.${status}`));

/** "42 × 2". @param {Order} order */
export const orderedUnits = ({ variant_name, quantity }) =>
  [variant_name, t('order.quantity', { quantity })].filter(Boolean).join(' · ');

/** @param {Order} order */
export const totals = ({
  unit_price,
  quantity,
  shipping_fee,
  requires_shipping,
  total,
  currency,
}) =>
  facts(
    [
      [t('order.subtotal'), money(unit_price * quantity, currency)],
      [
        t('order.shipping'),
        shipping_fee ? money(shipping_fee, currency) : requires_shipping && t('free'),
      ],
      [t('order.total'), money(total, currency)],
    ],
    'sum',
  );

/** Chinese addresses run from the largest place to the smallest. @param {Address} address */
export function addressLines({ name, phone, line1, line2, city, region, postal_code, country }) {
  const join = (/** @type {(string | undefined)[]} */ ...parts) => parts.filter(Boolean).join(' ');
  const lines =
    country === 'CN'
      ? [join(countryNames.of(country), region, city, postal_code), line1, line2]
      : [line1, line2, join(city, region, postal_code), countryNames.of(country)];
  return h(
    'div',
    h('p', h('strong', name), ' ', h('span.quiet', phone)),
    lines.map((line) => line && h('p', line)),
  );
}
