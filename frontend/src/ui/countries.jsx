/** @import { Labels } from './form.jsx' */
import { useMemo, useState } from 'preact/hooks';
import { api } from '../lib/api.js';
import { locale, t } from '../lib/i18n.js';
import { Select } from './form.jsx';
import { useLoaded } from './hooks.js';

const names = new Intl.DisplayNames(locale, { type: 'region' });

/** @param {string} code */
export const countryName = (code) => names.of(code) ?? code;

/**
 * With no `chosen` it starts empty, since a guessed country turns a number into a stranger's.
 * @param {Labels & { chosen?: string, withCallingCodes?: boolean }} props
 */
export function CountrySelect({ chosen = '', withCallingCodes, ...labels }) {
  const [value, setValue] = useState(chosen);
  const countries = useLoaded((signal) => api.get('/countries', { signal }), []);
  const options = useMemo(() => {
    if (!countries) return chosen ? [[chosen, countryName(chosen)]] : [];
    const { compare } = new Intl.Collator(locale);
    return countries.items
      .map(({ code, calling_code }) => [
        code,
        withCallingCodes ? `${countryName(code)} +${calling_code}` : countryName(code),
      ])
      .sort(([, a = ''], [, b = '']) => compare(a, b));
  }, [countries]);
  return (
    <Select
      {...labels}
      options={[['', t(countries ? 'choose' : 'loading')], ...options]}
      value={value}
      onChange={(event) => setValue(event.currentTarget.value)}
      required
      autocomplete="country"
    />
  );
}
