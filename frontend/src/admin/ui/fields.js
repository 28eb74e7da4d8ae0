/** @import { Child, Props } from '#types' */
/** @import { Values } from '../../ui/form.js' */
import { h } from '../../lib/dom.js';
import { locale } from '../../lib/i18n.js';
import { decimalsOf } from '../../lib/money.js';
import { Fault, field } from '../../ui/form.js';
import { t } from '../i18n.js';
import { parseMoney, parseTime, typedMoney, typedTime } from './parse.js';

/** @param {string} label @param {string} name @param {number | undefined} minor @param {string} currency @param {Child} [hint] */
export function moneyField(label, name, minor, currency, hint) {
  const value = minor ? typedMoney(minor, currency) : `${minor ?? ''}`;
  return field(
    label,
    name,
    { value, required: true, inputMode: 'decimal', autocomplete: 'off' },
    hint,
  );
}

/** @param {Values} values @param {string} name @param {string} currency */
export function readMoney(values, name, currency) {
  const minor = parseMoney(values(name), currency);
  if (typeof minor === 'number') return minor;
  const example = typedMoney(1299 * 10 ** decimalsOf(currency), currency);
  throw new Fault(name, t(`money.${minor}`, { currency, example, count: decimalsOf(currency) }));
}

/** It names the zone, with the offset in force on the day typed. @param {string} label @param {string} name @param {string | number} instant @param {Props<'input'>} [props] */
export function timeField(label, name, instant, props) {
  const zone = h('span');
  /** @param {string | number} when */
  function showZone(when) {
    const format = new Intl.DateTimeFormat(locale, { timeZoneName: 'shortOffset' });
    const offset = format.formatToParts(new Date(when)).find(({ type }) => type === 'timeZoneName');
    zone.textContent = `${format.resolvedOptions().timeZone} (${offset?.value})`;
  }
  showZone(instant);
  const oninput = (/** @type {Event} */ event) =>
    showZone(parseTime(Object(event.target).value) ?? instant);
  const value = typedTime(instant);
  return field(
    label,
    name,
    { type: 'datetime-local', step: 'any', required: true, value, oninput, ...props },
    zone,
  );
}

/** @param {Values} values @param {string} name */
export function readTime(values, name) {
  const instant = parseTime(values(name));
  if (!instant) throw new Fault(name, t('time.skipped'));
  return instant;
}

/** @param {string} label @param {string} name @param {number | undefined} value @param {Props<'input'>} [props] @param {Child} [hint] */
export const numberField = (label, name, value, props, hint) =>
  field(
    label,
    name,
    { type: 'number', required: true, min: '0', value: `${value ?? ''}`, ...props },
    hint,
  );

/** @param {string} label @param {string} name @param {boolean} checked @param {Child} [hint] */
export const checkbox = (label, name, checked, hint) =>
  field(label, name, { type: 'checkbox', checked }, hint);

/**
 * The fields that differ, so that saving a form does not undo what someone else changed meanwhile.
 * @template {object} Body @param {Body} before @param {Body} after @returns {Partial<Body>}
 */
export function changed(before, after) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    JSON.stringify(value) !== JSON.stringify(Reflect.get(before, name));
  return /** @type {Partial<Body>} */ (Object.fromEntries(Object.entries(after).filter(differs)));
}
