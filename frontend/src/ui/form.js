/** @import { Child, Props } from '#types' */
import { Refusal } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { explain, notice, whileBusy } from './parts.js';

/** Thrown by a form's action, to put a message under the field with this name. */
export class Fault extends Error {
  /** @param {string} field @param {string} message */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

let fieldsMade = 0;

/** @param {string} label @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control @param {Child} [hint] */
export function labelled(label, control, hint) {
  const id = `field-${++fieldsMade}`;
  control.id = id;
  control.setAttribute('aria-describedby', `${id}-fault${hint ? ` ${id}-hint` : ''}`);
  return h(
    control.type === 'checkbox' ? 'div.field.check' : 'div.field',
    h('label', { htmlFor: id }, label),
    control,
    h('p.fault', { id: `${id}-fault` }),
    hint && h('p.hint', { id: `${id}-hint` }, hint),
  );
}

/** Its name is the API's for the value, so that a refusal finds it. @param {string} label @param {string} name @param {Props<'input'>} [props] @param {Child} [hint] */
export const field = (label, name, props, hint) =>
  labelled(label, h('input', { name, ...props }), hint);

/** @param {string} label @param {string} name @param {string[][]} options values and their labels @param {Props<'select'>} [props] @param {Child} [hint] */
export function select(label, name, options, props, hint) {
  const choices = options.map(([value, text]) => h('option', { value }, text));
  return labelled(label, h('select', { name, ...props }, choices), hint);
}

/** @param {Child} label */
export const submit = (label, kind = 'primary') => h(`button.button.${kind}`, label);

/** @typedef {(name: string) => string} Values the text of a field as typed, or '' */

/** @param {HTMLFormElement} element @returns {Values} */
export function valuesOf(element) {
  const data = new FormData(element);
  return (name) => `${data.get(name) ?? ''}`;
}

/** @param {unknown} error */
function faultsOf(error) {
  if (error instanceof Fault) return [error];
  const errors = (error instanceof Refusal && error.problem.errors) || [];
  return errors.map(({ pointer, detail }) => new Fault(pointer.slice(1), t('fault', { detail })));
}

/**
 * A form that sends once at a time, shows a refusal where it belongs, and keeps what was typed.
 * @param {(values: Values, form: HTMLFormElement) => unknown} action @param {Child[]} content
 */
export function form(action, ...content) {
  const alert = h('div', { role: 'alert' });
  const element = h('form.stack', content);
  element.lastElementChild?.before(alert);

  /** @param {Element} control @param {string} [message] */
  function mark(control, message) {
    control.setAttribute('aria-invalid', `${!!message}`);
    fill(element.querySelector(`#${control.id}-fault`) ?? alert, message);
  }

  /** @param {unknown} error */
  function show(error) {
    const [fault] = faultsOf(error);
    // A dialog that edits one item of a list names its fields without the item's place.
    const names = fault ? [fault.field, fault.field.replace(/.*\//, '')] : [];
    const control = names.map((name) => element.elements.namedItem(name)).find(Boolean);
    if (fault && control instanceof HTMLElement && control.offsetParent) {
      mark(control, fault.message);
      control.focus();
    } else {
      fill(
        alert,
        notice(
          'hot',
          fault ? [fault.field, fault.message].filter(Boolean).join(': ') : explain(error),
        ),
      );
    }
  }

  element.onsubmit = (event) => {
    event.preventDefault();
    fill(alert);
    for (const control of element.querySelectorAll('[aria-invalid]')) mark(control);
    const send = () => action(valuesOf(element), element);
    whileBusy(event.submitter ?? element, send).catch(show);
  };
  return element;
}
