/** @import { Props } from '#types' */
/** @import { Labels, Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { locale } from '../../lib/i18n.js';
import { decimalsOf } from '../../lib/money.js';
import { Fault, Field } from '../../ui/form.jsx';
import { t } from '../i18n.js';
import { parseMoney, parseTime, typedMoney, typedTime } from './parse.js';

/** @param {Labels & { minor?: number, currency: string }} props */
export const MoneyField = ({ minor, currency, ...labels }) => (
  <Field
    {...labels}
    defaultValue={minor ? typedMoney(minor, currency) : `${minor ?? ''}`}
    required
    inputMode="decimal"
    autocomplete="off"
  />
);

/** @param {Values} values @param {string} name @param {string} currency */
export function readMoney(values, name, currency) {
  const minor = parseMoney(values(name), currency);
  if (typeof minor === 'number') return minor;
  const example = typedMoney(1299 * 10 ** decimalsOf(currency), currency);
  throw new Fault(name, t(`money.${minor}`, { currency, example, count: decimalsOf(currency) }));
}

/** The device's zone, with the offset in force at `instant`. @param {string | number} instant */
function zoneAt(instant) {
  const format = new Intl.DateTimeFormat(locale, { timeZoneName: 'shortOffset' });
  const offset = format
    .formatToParts(new Date(instant))
    .find(({ type }) => type === 'timeZoneName');
  return `${format.resolvedOptions().timeZone} (${offset?.value})`;
}

/** @param {Labels & { instant: number, disabled?: boolean }} props */
export function TimeField({ instant, ...rest }) {
  const [typed, setTyped] = useState('');
  return (
    <Field
      {...rest}
      type="datetime-local"
      step="any"
      required
      defaultValue={typedTime(instant)}
      onInput={(event) => setTyped(event.currentTarget.value)}
      hint={zoneAt(parseTime(typed) ?? instant)}
    />
  );
}

/** @param {Values} values @param {string} name */
export function readTime(values, name) {
  const instant = parseTime(values(name));
  if (!instant) throw new Fault(name, t('time.skipped'));
  return instant;
}

/** @param {Labels & Props<'input'>} props */
export const NumberField = (props) => <Field type="number" required min="0" {...props} />;

/** @param {Labels & Props<'input'>} props */
export const Checkbox = (props) => <Field type="checkbox" {...props} />;

/**
 * The fields that differ, so that saving a form does not undo what someone else changed meanwhile.
 * @template {object} Body @param {Body} before @param {Body} after @returns {Partial<Body>}
 */
export function changed(before, after) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    JSON.stringify(value) !== JSON.stringify(Reflect.get(before, name));
  return /** @type {Partial<Body>} */ (Object.fromEntries(Object.entries(after).filter(differs)));
}
