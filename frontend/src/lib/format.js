import { now } from './clock.js';
import { locale, t } from './i18n.js';
import { formatMoney } from './money.js';

/** @param {number} minor @param {string} currency */
export const money = (minor, currency) => formatMoney(minor, currency, locale);

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale);

/** In the device's zone. @param {string | number} instant @param {Intl.DateTimeFormatOptions} [more] */
export function dateTime(instant, more) {
  const date = new Date(instant);
  return date.toLocaleString(locale, {
    year: date.getFullYear() === new Date(now()).getFullYear() ? undefined : 'numeric',
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    ...more,
  });
}

/** For a time that someone must not miss. @param {string | number} instant */
export const zonedTime = (instant) => dateTime(instant, { timeZoneName: 'short' });

/** In the largest unit that is exact. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds % size === 0) ?? ['second', 1];
  return (seconds / size).toLocaleString(locale, { style: 'unit', unit, unitDisplay: 'long' });
}

/** A wait, rounded up to a unit that is easy to say. @param {number} ms */
export function roughDuration(ms) {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  const step = seconds > 7200 ? 3600 : seconds > 60 ? 60 : 1;
  return duration(Math.ceil(seconds / step) * step);
}

/** Days, hours, minutes and seconds to go, reaching zero only at the instant. @param {string} instant */
export function timeLeft(instant) {
  const left = Math.max(0, Math.ceil((Date.parse(instant) - now()) / 1000));
  const parts = [left / 86400, (left / 3600) % 24, (left / 60) % 60, left % 60];
  return /** @type {[number, number, number, number]} */ (parts.map(Math.floor));
}

/** @param {number} value */
export const twoDigits = (value) => String(value).padStart(2, '0');

/** "2d 03:04:05", or "04:05" in the last hour. @param {string} instant */
export function shortTimeLeft(instant) {
  const [days, ...rest] = timeLeft(instant);
  const clock = (days || rest[0] ? rest : rest.slice(1)).map(twoDigits).join(':');
  return days ? t('time.daysAndClock', { days, clock }) : clock;
}
