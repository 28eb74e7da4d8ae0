/** @import { Labels } from './form.jsx' */
import { useMemo, useState } from 'preact/hooks';
import { api } from '../lib/api.js';
import { locale, t } from '../lib/i18n.js';
import { Select } from './form.jsx';
import { useLoaded } from './hooks.js';

const names = new Intl.DisplayNames(locale, { type: 'region' });

/** @param {string} code */
export const countryName = (code) => names.of(code) ?? code;

/** Every country in the order of its name, once the list has come. */
export function useCountries() {
  return useLoaded(async (signal) => {
    const { compare } = new Intl.Collator(locale);
    const { items } = await api.get('/countries', { signal });
    return items.sort((a, b) => compare(countryName(a.code), countryName(b.code)));
  }, []);
}

/**
 * With no `chosen` it starts empty, since a guessed country turns a number into a stranger's.
 * @param {Labels & { chosen?: string, only?: string[], withCallingCodes?: boolean, onChoose?: (code: string) => void }} props
 */
export function CountrySelect({ chosen = '', only, withCallingCodes, onChoose, ...labels }) {
  const [value, setValue] = useState(chosen);
  const countries = useCountries();
  const options = useMemo(() => {
    if (!countries) return chosen ? [[chosen, countryName(chosen)]] : [];
    return countries
      .filter(({ code }) => only?.includes(code) ?? true)
      .map(({ code, calling_code }) => [
        code,
        withCallingCodes ? `${countryName(code)} +${calling_code}` : countryName(code),
      ]);
  }, [countries, `${only}`]);
  return (
    <Select
      {...labels}
      options={[['', t(countries ? 'choose' : 'loading')], ...options]}
      value={value}
      onChange={({ currentTarget: { value: code } }) => {
        setValue(code);
        onChoose?.(code);
      }}
      required
      autocomplete="country"
    />
  );
}
