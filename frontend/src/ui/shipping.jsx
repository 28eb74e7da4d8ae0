// Where a sale or an order ships, and for how much.

/** @import { Order, Sale, ShippingRate } from '#api' */
import { money } from '../lib/format.js';
import { locale, t } from '../lib/i18n.js';
import { countryName } from './countries.jsx';
import { Fact, Facts } from './parts.jsx';

const MAX_NAMED_COUNTRIES = 5;

/** Every fee that an order could have. @param {Sale | Order} terms */
export const feesOf = ({ shipping_rates, shipping_fee }) =>
  shipping_rates?.map(({ fee }) => fee) ?? [shipping_fee];

/** Whether the fee depends on the country. @param {Sale | Order} terms */
export const feeVaries = (terms) => new Set(feesOf(terms)).size > 1;

/** @param {Order} order */
export const awaitsFee = (order) => !order.address && !order.address_hidden && feeVaries(order);

/** An order's total, or the least that it can come to. @param {Order} order */
export function totalText(order) {
  const amount = money(order.total, order.currency);
  return awaitsFee(order) ? t('shipping.from', { amount }) : amount;
}

/** An unpaid order as it would be with an address in `country`. @param {Order} order @param {string} country @returns {Order} */
export function pricedFor(order, country) {
  const rate = order.shipping_rates?.find(({ countries }) => countries.includes(country));
  if (!rate || order.status !== 'unpaid') return order;
  const total = order.unit_price * order.quantity + rate.fee;
  return { ...order, shipping_fee: rate.fee, shipping_rates: [rate], total };
}

/** @param {string[]} codes */
const allNames = (codes) =>
  new Intl.ListFormat(locale).format(
    codes.map(countryName).sort(new Intl.Collator(locale).compare),
  );

/** Their names, or how many they are. @param {string[]} codes */
export const countriesText = (codes) =>
  codes.length > MAX_NAMED_COUNTRIES
    ? t('shipping.countries', { count: codes.length })
    : allNames(codes);

/** @param {number} fee @param {string} currency */
export const feeText = (fee, currency) => (fee ? money(fee, currency) : t('free'));

/** @param {{ rates: ShippingRate[], currency: string }} props */
export const Rates = ({ rates, currency }) => (
  <Facts kind="rates">
    {rates.map(({ countries, fee }) => (
      <div>
        <dt>
          {countries.length > MAX_NAMED_COUNTRIES ? (
            <details>
              <summary>{countriesText(countries)}</summary>
              {allNames(countries)}
            </details>
          ) : (
            allNames(countries)
          )}
        </dt>
        <dd>{feeText(fee, currency)}</dd>
      </div>
    ))}
  </Facts>
);

/** A row of a sale's terms. @param {{ sale: Omit<Sale, 'product'> }} props */
export function ShippingFact({
  sale: { requires_shipping, shipping_rates, shipping_fee, currency },
}) {
  const isFlat = requires_shipping && !shipping_rates;
  return <Fact name={t('order.shipping')}>{isFlat && feeText(shipping_fee, currency)}</Fact>;
}
