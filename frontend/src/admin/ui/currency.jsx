/** @import { Labels } from '../../ui/form.jsx' */
import { locale } from '../../lib/i18n.js';
import { Select } from '../../ui/form.jsx';
import { t } from '../i18n.js';

/** With no `currency` it starts empty. @param {Labels & { currency?: string }} props */
export function CurrencyField({ currency = '', ...labels }) {
  const names = new Intl.DisplayNames(locale, { type: 'currency' });
  const codes = new Set([currency, ...Intl.supportedValuesOf('currency')]);
  const options = [...codes].map((code) => [
    code,
    code ? `${code} · ${names.of(code)}` : t('choose'),
  ]);
  return <Select {...labels} options={options} defaultValue={currency} required />;
}
