// The API counts in ISO 4217 minor units. Intl's own idea of a currency's decimals is a custom of
// display, and differs for IQD, IDR and others.
const UNUSUAL_DECIMALS = [
  'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  '',
  '',
  'BHD IQD JOD KWD LYD OMR TND',
  'CLF UYW',
];

/** @param {string} currency */
export function decimalsOf(currency) {
  const decimals = UNUSUAL_DECIMALS.findIndex((codes) => codes.split(' ').includes(currency));
  return decimals < 0 ? 2 : decimals;
}

/** A whole amount is shown without decimals. @param {number} minor @param {string} currency @param {string} locale */
export function formatMoney(minor, currency, locale) {
  const decimals = decimalsOf(currency);
  const digits = minor % 10 ** decimals ? decimals : 0;
  return (minor / 10 ** decimals).toLocaleString(locale, {
    style: 'currency',
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}
