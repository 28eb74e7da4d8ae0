import { fill, h } from '../../lib/dom.js';
import { ask } from '../../ui/dialog.js';
import { field } from '../../ui/form.js';
import { button } from '../../ui/parts.js';
import { t } from '../i18n.js';

/** Shows something that the server will not show again. @param {string} title @param {string} text @param {string} label @param {string} value */
export function showSecret(title, text, label, value) {
  const copy = button(t('copy'), () =>
    navigator.clipboard.writeText(value).then(() => fill(copy, t('copied'))),
  );
  ask(
    { title, text, confirm: t('done'), dismiss: false },
    () => {},
    field(label, 'secret', {
      value,
      readOnly: true,
      onfocus: (event) => Object(event.target).select(),
    }),
    // There is no clipboard on plain HTTP.
    navigator.clipboard && h('div', copy),
  );
}
