/** @import { Child } from '#types' */
/** @import { Values } from './form.jsx' */
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../lib/i18n.js';
import { address } from '../lib/router.js';
import { store } from '../lib/store.js';
import { Form } from './form.jsx';
import { useStore } from './hooks.js';
import { Button } from './parts.jsx';

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} [text]
 * @property {Child} [fields]
 * @property {string} confirm the label of the button that runs `action`
 * @property {string | false} [dismiss] the label of the other button
 * @property {boolean} [danger]
 * @property {(values: Values) => unknown} [action]
 * @property {() => void} [onClose]
 */

const questions = store(/** @type {Question[]} */ ([]));
address.subscribe(() => questions.get().forEach(close));

/** @param {Question} question */
function close(question) {
  questions.set(questions.get().filter((other) => other !== question));
  question.onClose?.();
}

/** Asks in a modal dialog, which stays open with the reason if the action fails. @param {Question} question */
export const ask = (question) => questions.set([...questions.get(), question]);

/** Asks in the middle of another action, and tells whether to go on. @param {Question} question @returns {Promise<boolean>} */
export const confirmed = (question) =>
  new Promise((resolve) =>
    ask({ ...question, action: () => resolve(true), onClose: () => resolve(false) }),
  );

/** It is open for as long as it is drawn. @param {{ title: string, text?: string, onClose: () => void, children: Child }} props */
export function Dialog({ title, text, onClose, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => {
      dialog?.close();
      // The button that opened it may be gone.
      if (!document.activeElement?.closest('main, header, dialog[open]')) {
        document.querySelector('h1')?.focus({ preventScroll: true });
      }
    };
  }, []);
  return (
    <dialog ref={ref} aria-label={title} onClose={onClose}>
      <div class="stack">
        <h2>{title}</h2>
        {text && <p class="quiet">{text}</p>}
        {children}
      </div>
    </dialog>
  );
}

/** @param {{ question: Question }} props */
function QuestionDialog({ question }) {
  const { title, text, fields, confirm, dismiss = t('dismiss'), danger, action } = question;
  const leave = () => close(question);
  /** @param {Values} values */
  async function answer(values) {
    await action?.(values);
    leave();
  }
  return (
    <Dialog title={title} text={text} onClose={leave}>
      <Form
        action={answer}
        submit={confirm}
        kind={danger ? 'destructive' : 'primary'}
        beside={dismiss && <Button action={leave}>{dismiss}</Button>}
      >
        {fields}
      </Form>
    </Dialog>
  );
}

export const Questions = () => (
  <>
    {useStore(questions).map((question) => (
      <QuestionDialog key={question} question={question} />
    ))}
  </>
);
