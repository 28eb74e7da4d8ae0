// The fields that say where a sale ships, and for how much.

/** @import { Sale, ShippingRate } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { countryName, useCountries } from '../../ui/countries.jsx';
import { Select } from '../../ui/form.jsx';
import { Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox, MoneyField, readMoney } from '../ui/fields.jsx';

const EUROPEAN_UNION =
  'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK'.split(' ');
const MAX_UNFOLDED_COUNTRIES = 30;

/** A row's fields are named by their JSON pointers. @param {number} place @param {string} name */
const pointer = (place, name) => `shipping_rates/${place}/${name}`;

/** @typedef {Partial<ShippingRate> & { countries: string[], key: object }} Row */

/**
 * @param {object} props
 * @param {Row} props.row
 * @param {number} props.place
 * @param {string[]} props.unrated the countries that no rate has yet
 * @param {string} props.currency
 * @param {(countries: string[]) => void} props.onCountries
 * @param {(() => void) | undefined} props.onRemove
 */
function RateFields({ row: { countries, fee }, place, unrated, currency, onCountries, onRemove }) {
  /** @type {Record<string, string[]>} */
  const groups = { eu: EUROPEAN_UNION.filter((code) => unrated.includes(code)), rest: unrated };
  const chips = (
    <div class="row chips">
      {countries.map((code) => (
        <Button key={code} action={() => onCountries(countries.filter((other) => other !== code))}>
          <span class="unseen">{t('remove')} </span>
          {countryName(code)} <span aria-hidden="true">×</span>
        </Button>
      ))}
    </div>
  );
  return (
    <div class="stack tight rate">
      <div class="columns">
        <Select
          label={t('rates.addCountry')}
          name={pointer(place, 'countries')}
          options={[
            ['', t('choose')],
            ['eu', t('rates.europeanUnion')],
            ['rest', t('rates.rest')],
            ...unrated.map((code) => [code, countryName(code)]),
          ]}
          required={!countries.length}
          onChange={({ currentTarget: list }) => {
            const added = list.value ? (groups[list.value] ?? [list.value]) : [];
            list.value = '';
            onCountries([...countries, ...added]);
          }}
        />
        <MoneyField
          label={t('terms.shippingFee')}
          name={pointer(place, 'fee')}
          minor={fee}
          currency={currency}
          hint={t('terms.shippingFeeHint', { currency })}
        />
      </div>
      <input type="hidden" name={pointer(place, 'codes')} value={countries.join(' ')} />
      {countries.length > MAX_UNFOLDED_COUNTRIES ? (
        <details>
          <summary>{t('shipping.countries', { count: countries.length })}</summary>
          {chips}
        </details>
      ) : (
        chips
      )}
      {onRemove && (
        <div>
          <Button kind="bare" action={onRemove}>
            {t('rates.remove')}
          </Button>
        </div>
      )}
    </div>
  );
}

/** @param {{ rates: ShippingRate[] | undefined, currency: string }} props */
function RatesFields({ rates, currency }) {
  /** @returns {Row} */
  const newRow = () => ({ countries: [], key: {} });
  const [rows, setRows] = useState(
    rates?.map((rate) => /** @type {Row} */ ({ ...rate, key: rate })) ?? [newRow()],
  );
  const rated = new Set(rows.flatMap(({ countries }) => countries));
  const unrated = (useCountries() ?? []).map(({ code }) => code).filter((code) => !rated.has(code));
  return (
    <>
      {rows.map((row, place) => (
        <RateFields
          key={row.key}
          row={row}
          place={place}
          unrated={unrated}
          currency={currency}
          onCountries={(countries) =>
            setRows(rows.map((each) => (each === row ? { ...row, countries } : each)))
          }
          onRemove={
            rows.length > 1 ? () => setRows(rows.filter((each) => each !== row)) : undefined
          }
        />
      ))}
      <div>
        <Button action={() => setRows([...rows, newRow()])}>{t('rates.add')}</Button>
      </div>
    </>
  );
}

/** @param {{ sale?: Sale, currency: string }} props */
export function ShippingCard({ sale, currency }) {
  const [shipped, setShipped] = useState(sale?.requires_shipping ?? true);
  const [reach, setReach] = useState(sale?.shipping_rates ? 'chosen' : 'anywhere');
  return (
    <Card title={t('rates.title')}>
      <Checkbox
        label={t('terms.shipped')}
        name="requires_shipping"
        checked={shipped}
        onChange={(event) => setShipped(event.currentTarget.checked)}
      />
      {shipped && (
        <div class="columns">
          <Select
            label={t('rates.reach')}
            name="reach"
            options={[
              ['anywhere', t('rates.anywhere')],
              ['chosen', t('rates.chosen')],
            ]}
            value={reach}
            onChange={(event) => setReach(event.currentTarget.value)}
            hint={t('rates.reachHint')}
          />
          {reach === 'anywhere' && (
            <MoneyField
              label={t('terms.shippingFee')}
              name="shipping_fee"
              minor={sale?.shipping_fee ?? 0}
              currency={currency}
              hint={t('terms.shippingFeeHint', { currency })}
            />
          )}
        </div>
      )}
      {shipped && reach === 'chosen' && (
        <RatesFields rates={sale?.shipping_rates} currency={currency} />
      )}
    </Card>
  );
}

/** @param {Values} values @param {string} currency */
export function readShipping(values, currency) {
  const shipping_rates = [];
  for (let place = 0; values(pointer(place, 'codes')); place++) {
    shipping_rates.push({
      countries: values(pointer(place, 'codes')).split(' '),
      fee: readMoney(values, pointer(place, 'fee'), currency),
    });
  }
  return {
    requires_shipping: !!values('requires_shipping'),
    shipping_fee: values('reach') === 'anywhere' ? readMoney(values, 'shipping_fee', currency) : 0,
    shipping_rates,
  };
}
