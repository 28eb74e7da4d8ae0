// Forms and their fields. The browser holds what is typed, and an action reads it by name.

/** @import { Child, Props } from '#types' */
import { createContext } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Refusal } from '../lib/api.js';
import { joined } from '../lib/bidi.js';
import { explain, explainField } from '../lib/explain.js';
import { t, translate } from '../lib/i18n.js';
import { sleep } from '../lib/wait.js';
import { useAction } from './hooks.js';
import { Notice } from './parts.jsx';

/** Thrown by a form's action, to put a message under the field with this name. */
export class Fault extends Error {
  /** @param {string} field @param {string} message */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/** @typedef {(name: string) => string} Values the text of a field as typed, or '' */

/** @param {HTMLFormElement} form @returns {Values} */
export function valuesOf(form) {
  const data = new FormData(form);
  return (name) => `${data.get(name) ?? ''}`;
}

/** Each message by its field's name. One that has no field is under ''. @typedef {Record<string, string>} Faults */

const FormFaults = createContext(/** @type {Faults} */ ({}));

/** A form's uploads that are under way. Each tells whether it succeeded. */
export const FormUploads = createContext(/** @type {Set<Promise<boolean>>} */ (new Set()));

/** @param {Set<Promise<boolean>>} uploads */
async function finish(uploads) {
  for (const upload of uploads) {
    if (!(await upload)) throw new Fault('', t('picture.notSaved'));
    // The upload's field holds its address once it has been drawn again.
    await sleep(0);
  }
}

/** What people call a field that is not on show, if the page knows. @param {string} field @param {HTMLFormElement} form */
const labelOf = (field, form) =>
  Object(form.elements.namedItem(field)).labels?.[0]?.textContent ??
  translate(`fieldName.${field.split('/')[0]}`);

/** @param {unknown} error @param {HTMLFormElement} form @returns {Faults} */
function faultsOf(error, form) {
  const errors = (error instanceof Refusal && error.problem.errors) || [];
  const faults =
    error instanceof Fault
      ? [error]
      : errors.map((each) => new Fault(each.pointer.slice(1), explainField(each)));
  if (!faults.length) return { '': explain(error) };
  const isShown = (/** @type {string} */ name) =>
    Object(form.elements.namedItem(name)).offsetParent;
  return Object.fromEntries(
    faults.map(({ field, message }) => {
      // A dialog that edits one item of a list names its fields without the item's place.
      const name = [field, field.replace(/.*\//, '')].find(isShown);
      return name ? [name, message] : ['', joined([labelOf(field, form), message], ': ')];
    }),
  );
}

/**
 * A form that waits for its uploads, sends once at a time, shows a refusal where it belongs, and
 * keeps what was typed. It fires the event `sent` when its action has succeeded.
 * @param {object} props
 * @param {(values: Values, form: { element: HTMLFormElement, initial: Values }) => unknown} props.action
 * @param {Child} props.submit the button's label
 * @param {string} [props.kind] the button's classes
 * @param {Child} [props.beside] other controls, beside the button
 * @param {boolean} [props.focused] whether its first field takes the focus
 * @param {Child} [props.children]
 */
export function Form({ action, submit, kind = 'primary', beside, focused, children }) {
  const ref = useRef(/** @type {HTMLFormElement | null} */ (null));
  const initial = useRef(/** @type {Values} */ (() => ''));
  const [faults, setFaults] = useState(/** @type {Faults} */ ({}));
  const [uploads] = useState(() => new Set());
  /** @param {string} selector */
  const focus = (selector) =>
    /** @type {HTMLElement | null} */ (ref.current?.querySelector(selector))?.focus();

  useLayoutEffect(() => {
    if (ref.current) initial.current = valuesOf(ref.current);
    if (focused) focus('input');
  }, []);
  useLayoutEffect(() => focus('[aria-invalid=true]'), [faults]);

  const [busy, send] = useAction(
    async (/** @type {HTMLFormElement} */ element) => {
      setFaults({});
      if (uploads.size) await finish(uploads);
      // It may have been cancelled during the wait.
      if (!element.isConnected) return;
      await action(valuesOf(element), { element, initial: initial.current });
      element.dispatchEvent(new Event('sent'));
    },
    (error) => ref.current && setFaults(faultsOf(error, ref.current)),
  );
  return (
    <form
      class="stack"
      method="post"
      ref={ref}
      onSubmit={(event) => {
        event.preventDefault();
        send(event.currentTarget);
      }}
    >
      <FormUploads.Provider value={uploads}>
        <FormFaults.Provider value={faults}>{children}</FormFaults.Provider>
      </FormUploads.Provider>
      <div role="alert">{faults[''] && <Notice tone="hot">{faults['']}</Notice>}</div>
      <div class="row submit">
        <button type="submit" class={`button ${kind}`} aria-busy={busy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}

/** A field's name is the API's for the value, so that a refusal finds it. @typedef {{ label: string, name: string, hint?: Child }} Labels */

/** @param {Labels & { kind?: string, children: (attributes: object) => Child }} props */
function Labelled({ label, name, hint, kind = '', children: control }) {
  const id = useId();
  const fault = useContext(FormFaults)[name];
  return (
    <div class={`field ${kind}`}>
      <label for={id}>{label}</label>
      {control({ id, name, 'aria-invalid': !!fault, 'aria-describedby': `${id}-fault ${id}-hint` })}
      <p class="fault" id={`${id}-fault`}>
        {fault}
      </p>
      <p class="hint" id={`${id}-hint`}>
        {hint}
      </p>
    </div>
  );
}

/** @param {Labels & Props<'input'>} props */
export const Field = ({ label, name, hint, ...rest }) => (
  <Labelled label={label} name={name} hint={hint} kind={rest.type === 'checkbox' ? 'check' : ''}>
    {(attributes) => <input dir={rest.type ? undefined : 'auto'} {...attributes} {...rest} />}
  </Labelled>
);

/** @param {Labels & Props<'textarea'>} props */
export const TextArea = ({ label, name, hint, ...rest }) => (
  <Labelled label={label} name={name} hint={hint}>
    {(attributes) => <textarea dir="auto" {...attributes} {...rest} />}
  </Labelled>
);

/** @param {Labels & Props<'select'> & { options: string[][] }} props Each option is a value and its label. */
export const Select = ({ label, name, hint, options, defaultValue, ...rest }) => (
  <Labelled label={label} name={name} hint={hint}>
    {(attributes) => (
      <select {...attributes} {...rest}>
        {options.map(([value, text]) => (
          <option key={value} value={value} selected={value === defaultValue}>
            {text}
          </option>
        ))}
      </select>
    )}
  </Labelled>
);
