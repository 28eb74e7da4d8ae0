/** @import { Child } from '#types' */
/** @import { Values } from './form.js' */
import { h, landmark } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { form, submit } from './form.js';
import { button } from './parts.js';

/**
 * Asks in a modal dialog, which stays open with the reason if `action` fails.
 * @param {{ title: string, text?: string, confirm: string, danger?: boolean, dismiss?: string | false }} words
 * @param {(values: Values) => unknown} action
 * @param {Child[]} fields
 */
export function ask({ title, text, confirm, danger, dismiss = t('dismiss') }, action, ...fields) {
  function close() {
    dialog.close();
  }
  function onclose() {
    dialog.remove();
    // The button that opened it may have been drawn anew.
    if (document.activeElement === document.body)
      landmark('main').querySelector('h1')?.focus({ preventScroll: true });
  }
  const dialog = h(
    'dialog',
    { 'aria-label': title, onclose },
    form(
      async (values) => {
        await action(values);
        close();
      },
      h('h2', title),
      text && h('p.quiet', text),
      fields,
      h(
        'div.row.actions',
        dismiss && button(dismiss, close),
        submit(confirm, danger ? 'hot' : 'primary'),
      ),
    ),
  );
  addEventListener('popstate', close, { once: true });
  document.body.append(dialog);
  dialog.showModal();
}
