// Prices and times, as people type them.
import { decimalsOf } from '../../lib/money.js';

const MAX_MINOR_UNITS = 1e12;
/** @type {Record<string, string[]>} */
const WORDS = { CNY: ['RMB', '元'], JPY: ['円'] };

/** @param {string} currency */
function namesOf(currency) {
  const symbols = /** @type {const} */ (['symbol', 'narrowSymbol']).map(
    (currencyDisplay) =>
      new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
        .formatToParts(1)
        .find(({ type }) => type === 'currency')?.value,
  );
  return ['', currency, ...symbols, ...(WORDS[currency] ?? [])].map((name) => name?.toUpperCase());
}

/**
 * Reads "1,299.50", "1 299,5", "¥１２９９" and the like.
 * @param {string} text @param {string} currency
 * @returns {number | 'unreadable' | 'ambiguous' | 'decimals' | 'large'} minor units, or what is wrong
 */
export function parseMoney(text, currency) {
  const clean = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[\s'’]/g, '')
    .replaceAll('。', '.');
  const [, before, figures, after] = clean.match(/^([^\d.,]*)([\d.,]*\d[.,]?)([^\d.,]*)$/) ?? [];
  const names = namesOf(currency);
  if (!figures || !names.includes(before) || !names.includes(after)) return 'unreadable';

  const decimals = decimalsOf(currency);
  // One mark before three digits may be either kind. A comma groups, unless the currency has three decimals.
  const loneMark = figures.match(/^[1-9]\d{0,2}([.,])\d{3}$/)?.[1];
  if (loneMark === (decimals < 3 ? '.' : ',')) return 'ambiguous';
  const [, whole, fraction = ''] =
    (loneMark !== ',' && figures.match(/^(\d*)(?:[.,](\d*))?$/)) ||
    figures.match(/^([1-9]\d{0,2}(?:,\d{2,4})*,\d{3})(?:\.(\d*))?$/) ||
    figures.match(/^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d*))?$/) ||
    [];
  if (whole === undefined) return 'unreadable';
  if (/[1-9]/.test(fraction.slice(decimals))) return 'decimals';
  const minor = Number(
    whole.replace(/\D/g, '') + fraction.padEnd(decimals, '0').slice(0, decimals),
  );
  return minor > MAX_MINOR_UNITS ? 'large' : minor;
}

/** The text that `parseMoney` reads back as `minor`. @param {number} minor @param {string} currency */
export const typedMoney = (minor, currency) =>
  (minor / 10 ** decimalsOf(currency)).toFixed(decimalsOf(currency));

/** The value of a `datetime-local` input, in the device's zone. @param {string | number} instant */
export function typedTime(instant) {
  const date = new Date(instant);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace(/:00$/, '');
}

/** Nothing, for a time that the clocks skip in this zone. @param {string} text */
export function parseTime(text) {
  const date = new Date(text);
  const exists =
    !Number.isNaN(date.getTime()) && typedTime(date.getTime()).startsWith(text.slice(0, 16));
  return exists ? date.toISOString() : undefined;
}
