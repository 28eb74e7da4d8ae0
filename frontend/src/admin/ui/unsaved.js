// Asks before a link, Back, Escape, a reload or closing the tab throws away what a form holds.
import { guardLeaving } from '../../lib/router.js';
import { confirmed } from '../../ui/dialog.jsx';
import { t } from '../i18n.js';

/**
 * What each form held when it was first touched or last sent. A form may fill itself in until it
 * is touched, as a list of countries does.
 * @type {WeakMap<HTMLFormElement, string>}
 */
const baselines = new WeakMap();

/** @param {HTMLFormElement} form */
const contentsOf = (form) => JSON.stringify([...new FormData(form)]);

/** A search has nothing to save, and a password is never worth a question. @param {HTMLFormElement} form */
const isGuarded = (form) => form.method === 'post' && !form.querySelector('[type=password]');

/** @param {HTMLFormElement} form */
function isUnsaved(form) {
  const isUploading = [...form.querySelectorAll('[type=file]')].some((input) =>
    input.previousElementSibling?.matches('[aria-busy=true]'),
  );
  return isUploading || (baselines.has(form) && baselines.get(form) !== contentsOf(form));
}

/** @param {ParentNode} within */
const holdsUnsaved = (within) =>
  [...within.querySelectorAll('form')].filter(isGuarded).some(isUnsaved);

/** @type {Promise<boolean> | undefined} */
let asking;

function askToDiscard() {
  asking ??= confirmed({
    title: t('unsaved.title'),
    text: t('unsaved.text'),
    confirm: t('unsaved.discard'),
    dismiss: t('unsaved.stay'),
    danger: true,
  }).finally(() => {
    asking = undefined;
  });
  return asking;
}

/** @param {Event} event */
function noteBaseline({ type, target }) {
  const form = target instanceof Element && target.closest('form');
  if (!form || (baselines.has(form) && type !== 'sent')) return;
  // A change that nothing announced, such as the browser's own filling in, has no known "before".
  baselines.set(form, type === 'input' ? '' : contentsOf(form));
}

/** @param {Event} event */
async function guardDialog(event) {
  const dialog = event.target;
  if (!(dialog instanceof HTMLDialogElement) || !event.cancelable || !holdsUnsaved(dialog)) return;
  event.preventDefault();
  if (await askToDiscard()) dialog.close();
}

/** Guards every form in the document until `signal` is aborted. @param {AbortSignal} signal */
export function guardForms(signal) {
  const options = { capture: true, signal };
  for (const type of ['pointerdown', 'focusin', 'input', 'sent'])
    addEventListener(type, noteBaseline, options);
  addEventListener('cancel', guardDialog, options);
  addEventListener(
    'beforeunload',
    (event) => holdsUnsaved(document) && event.preventDefault(),
    options,
  );
  guardLeaving(() => (!signal.aborted && holdsUnsaved(document) ? askToDiscard() : undefined));
}
