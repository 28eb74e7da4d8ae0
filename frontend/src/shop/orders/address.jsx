/** @import { Address } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { t } from '../../lib/i18n.js';
import { CountrySelect } from '../../ui/countries.jsx';
import { Field } from '../../ui/form.jsx';

/** @param {{ address?: Address }} props */
export function AddressFields({ address }) {
  /** @param {'name' | 'region' | 'city' | 'postal_code' | 'line1' | 'line2'} name @param {string} autocomplete */
  const line = (name, autocomplete, required = true) => (
    <Field
      label={t(`address.${name}`)}
      name={name}
      defaultValue={address?.[name]}
      autocomplete={autocomplete}
      required={required}
    />
  );
  return (
    <>
      <CountrySelect label={t('address.country')} name="country" chosen={address?.country} />
      <div class="columns">
        {line('name', 'name')}
        <Field
          label={t('address.phone')}
          name="phone"
          type="tel"
          defaultValue={address?.phone_display}
          autocomplete="tel"
          required
          hint={t('address.phoneHint')}
        />
      </div>
      <div class="columns">
        {line('region', 'address-level1', false)}
        {line('city', 'address-level2')}
      </div>
      {line('line1', 'address-line1')}
      <div class="columns">
        {line('line2', 'address-line2', false)}
        {line('postal_code', 'postal-code', false)}
      </div>
    </>
  );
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
