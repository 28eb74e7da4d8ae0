/** @import { Address } from '#api' */
/** @import { Values } from '../../ui/form.js' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { locale, t } from '../../lib/i18n.js';
import { field, select } from '../../ui/form.js';
import { countryNames } from '../../ui/order.js';

/** Intl has names for these too, but ISO 3166 has not assigned them. */
const NOT_COUNTRIES = 'AC CP CQ DG EA EU EZ IC QO TA UN XA XB ZZ';

/** Intl cannot list regions, so every pair of letters is tried. */
function countries() {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter(
      (code) => !NOT_COUNTRIES.includes(code) && new Intl.Locale(`und-${code}`).region === code,
    )
    .map((code) => /** @type {[string, string]} */ ([code, countryNames.of(code) ?? code]))
    .filter(([code, name]) => name !== code)
    .sort((a, b) => a[1].localeCompare(b[1], locale));
}

/** @param {Partial<Address>} address */
export function addressFields(address) {
  /** @param {Exclude<keyof Address, 'country'>} name @param {AutoFill} autocomplete */
  const line = (name, autocomplete, required = true) =>
    field(t(`address.${name}`), name, {
      value: address[name],
      autocomplete,
      required,
      type: name === 'phone' ? 'tel' : 'text',
    });
  return [
    h('div.columns', line('name', 'name'), line('phone', 'tel')),
    h(
      'div.columns',
      select(t('address.country'), 'country', countries(), {
        value: address.country,
        required: true,
        autocomplete: 'country',
      }),
      line('region', 'address-level1', false),
    ),
    h('div.columns', line('city', 'address-level2'), line('postal_code', 'postal-code', false)),
    line('line1', 'address-line1'),
    line('line2', 'address-line2', false),
  ];
}

/** @param {string} id @param {Values} values */
export function saveAddress(id, values) {
  const optional = (/** @type {string} */ name) => values(name).trim() || undefined;
  const body = {
    name: values('name'),
    phone: values('phone'),
    country: values('country'),
    region: optional('region'),
    city: values('city'),
    postal_code: optional('postal_code'),
    line1: values('line1'),
    line2: optional('line2'),
  };
  return api.put('/orders/{id}/address', { id, body });
}
