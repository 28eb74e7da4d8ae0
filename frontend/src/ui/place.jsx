// The part of the address form that differs by country. The server says what each country has.

/** @import { Address, AddressField, AddressFormat } from '#api' */
/** @import { Labels } from './form.jsx' */
import { Fragment } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { api } from '../lib/api.js';
import { language, t } from '../lib/i18n.js';
import { Field, Select } from './form.jsx';
import { useLoaded } from './hooks.js';

/** It is shown until a country's own comes, so that the browser can fill in the whole form at once. @type {AddressFormat} */
const ANYWHERE = {
  fields: [
    { name: 'line1', label: 'street', required: true },
    { name: 'city', label: 'city', required: false },
    { name: 'region', label: 'province', required: false },
    { name: 'postal_code', label: 'postal_code', required: false },
  ],
  regions: [],
};
const AUTOCOMPLETE = {
  line1: 'address-line1',
  district: 'address-level3',
  city: 'address-level2',
  region: 'address-level1',
  postal_code: 'postal-code',
};
const UNLISTED = '*';

/**
 * A list to choose from, which gives way to a text box, since any list may be out of date.
 * `listed` is the option that `value` stands for, if it is spelt another way.
 * @param {Labels & { options: string[][], value: string, listed?: string, onValue: (value: string) => void, required: boolean, autocomplete: string }} props
 */
function Listed({ options, value, listed = value, onValue, ...rest }) {
  const [typing, setTyping] = useState(false);
  const isListed = !value || options.some(([each]) => each === listed);
  if (typing || !options.length || !isListed) {
    return (
      <Field
        {...rest}
        value={value}
        onInput={(event) => {
          setTyping(options.length > 0);
          onValue(event.currentTarget.value);
        }}
      />
    );
  }
  return (
    <Select
      {...rest}
      options={[['', t('choose')], ...options, [UNLISTED, t('address.unlisted')]]}
      value={listed}
      onChange={({ currentTarget: { value: chosen, form } }) => {
        setTyping(chosen === UNLISTED);
        onValue(chosen === UNLISTED ? '' : chosen);
        // The text box that takes the list's place gets its focus.
        if (chosen === UNLISTED)
          setTimeout(() => Object(form?.elements.namedItem(rest.name)).focus?.());
      }}
    />
  );
}

/** The choices for each field that has a list, and the one that the region stands for. @param {AddressFormat} format @param {Partial<Address>} place */
function listsOf({ regions }, { region = '', city }) {
  // The server writes a Latin name in the country's own script if the street is in that script.
  const inLatin = language === 'en';
  /** @param {AddressFormat['regions'][number]} each */
  const option = ({ value, name, latin_name }) =>
    inLatin && latin_name ? [latin_name, `${latin_name} (${name})`] : [value, name];
  const chosen = regions.find(({ value, name, latin_name }) =>
    [value, name, latin_name].some((known) => known?.toLowerCase() === region.toLowerCase()),
  );
  const districts = chosen?.cities?.find(({ name }) => name === city)?.districts;
  return {
    chosenRegion: chosen && option(chosen)[0],
    region: regions.map(option),
    city: chosen?.cities?.map(({ name }) => [name, name]) ?? [],
    district: districts?.map((name) => [name, name]) ?? [],
  };
}

/** @param {{ country: string, address?: Address }} props */
export function PlaceFields({ country, address }) {
  const loaded = useLoaded(
    async (signal) =>
      country && {
        country,
        format: await api.get('/countries/{code}/address-format', { code: country, signal }),
      },
    [country],
  );
  const format = loaded && loaded.country === country ? loaded.format : ANYWHERE;
  const [place, setPlace] = useState(/** @type {Partial<Address>} */ (address ?? {}));
  // What was given for one country means nothing in another.
  const last = useRef(country);
  if (last.current && last.current !== country) setPlace({});
  last.current = country;
  const lists = listsOf(format, place);

  /** @param {AddressField['name'] | 'line2'} name @param {string} value */
  function set(name, value) {
    const isNested = format.regions.some(({ cities }) => cities);
    const within = { region: { city: '', district: '' }, city: { district: '' } };
    setPlace((old) => ({ ...old, ...(isNested && Reflect.get(within, name)), [name]: value }));
  }

  /** @param {AddressField} field */
  function control({ name, label, required }) {
    const words = t(`address.${label}`);
    const shared = {
      label: required || format === ANYWHERE ? words : t('address.optional', { field: words }),
      name,
      value: place[name] ?? '',
      autocomplete: AUTOCOMPLETE[name],
    };
    if (name === 'line1')
      return (
        <>
          <Field {...shared} required onInput={(event) => set(name, event.currentTarget.value)} />
          <Field
            label={t('address.line2')}
            name="line2"
            value={place.line2 ?? ''}
            autocomplete="address-line2"
            onInput={(event) => set('line2', event.currentTarget.value)}
          />
        </>
      );
    if (name === 'postal_code') {
      const example = format.postal_codes?.examples[0];
      // The server asks for a missing code, and the buyer can then confirm that there is none.
      return (
        <Field
          {...shared}
          aria-required={required}
          hint={example && t('address.example', { example })}
          onInput={(event) => set(name, event.currentTarget.value)}
        />
      );
    }
    return (
      <Listed
        {...shared}
        key={lists[name][0]?.[0]}
        options={lists[name]}
        listed={name === 'region' ? lists.chosenRegion : undefined}
        required={required}
        onValue={(value) => set(name, value)}
      />
    );
  }

  return (
    <div class="columns">
      {format.fields.map((field) => (
        <Fragment key={field.name}>{control(field)}</Fragment>
      ))}
    </div>
  );
}
