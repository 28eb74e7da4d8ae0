// The size and the quantity. They live in the address, so they survive a reload and a sign-in.

/** @import { Sale, Variant } from '#api' */
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { address, setQuery } from '../../lib/router.js';
import { Select } from '../../ui/form.jsx';
import { useStore } from '../../ui/hooks.js';
import { countriesText, feesOf, feeVaries } from '../../ui/shipping.jsx';
import { awaitsDraw, mostUnits } from './phase.js';

/** @param {Sale} sale @param {number} allowance */
export function useChoice(sale, allowance) {
  const query = new URL(useStore(address), location.origin).searchParams;
  const { variants } = sale;
  const variant =
    variants.length === 1 ? variants[0] : variants.find(({ id }) => id === query.get('variant'));
  const most = mostUnits(variant ? [variant] : variants, allowance);
  const wanted = Number.parseInt(query.get('quantity') ?? '', 10) || 1;
  return { variant, most, quantity: Math.max(1, Math.min(wanted, most)) };
}

/** @param {{ sale: Sale, variant: Variant, checked: boolean }} props */
function VariantChoice({
  sale,
  variant: { id, name, availability, available, total_stock },
  checked,
}) {
  const units = awaitsDraw(sale) ? total_stock : available;
  return (
    <label class={units ? 'choice' : 'choice gone'}>
      <input
        type="radio"
        name="variant"
        required
        checked={checked}
        disabled={awaitsDraw(sale) && !units}
        onChange={() => setQuery({ variant: id })}
      />
      <span>
        <bdi>{name}</bdi>
        <small>
          {t(awaitsDraw(sale) ? 'stock.units' : `variant.${availability}`, { count: units })}
        </small>
      </span>
    </label>
  );
}

/** @param {{ sale: Sale, quantity: number }} props */
function Total({ sale, quantity }) {
  const { price, currency, shipping_rates, requires_shipping } = sale;
  const fee = Math.min(...feesOf(sale));
  const amount = money(price * quantity + fee, currency);
  const included = fee
    ? t('sale.withShipping', { fee: money(fee, currency) })
    : requires_shipping && t('sale.freeShipping');
  const shipping = feeVaries(sale) ? t('shipping.varies') : included;
  const served = shipping_rates?.flatMap(({ countries }) => countries);
  return (
    <p class="total">
      <span>
        {t('order.total')}{' '}
        <strong>{feeVaries(sale) ? t('shipping.from', { amount }) : amount}</strong>
      </span>{' '}
      {shipping && <small class="quiet">{shipping}</small>}
      {served && <small>{t('shipping.onlyTo', { countries: countriesText(served) })}</small>}
    </p>
  );
}

/** @param {{ sale: Sale, choice: ReturnType<typeof useChoice> }} props */
export function Choices({ sale, choice: { variant, quantity, most } }) {
  const named = sale.variants.filter(({ name }) => name);
  return (
    <>
      {named.length > 0 && (
        <fieldset>
          <legend>{t('sale.option')}</legend>
          <div class="choices">
            {named.map((each) => (
              <VariantChoice key={each.id} sale={sale} variant={each} checked={each === variant} />
            ))}
          </div>
        </fieldset>
      )}
      <div class="amount">
        {sale.per_buyer_limit > 1 && (
          <Select
            label={t('sale.quantity')}
            name="quantity"
            options={Array.from({ length: most }, (_, n) => [`${n + 1}`, `${n + 1}`])}
            value={`${quantity}`}
            onChange={(event) => setQuery({ quantity: event.currentTarget.value })}
          />
        )}
        <Total sale={sale} quantity={quantity} />
      </div>
    </>
  );
}
