// Questions that a form asks on its way to saving.

/** @import { Question } from '../../ui/dialog.jsx' */
import { joined } from '../../lib/bidi.js';
import { translate } from '../../lib/i18n.js';
import { confirmed } from '../../ui/dialog.jsx';
import { Fault } from '../../ui/form.jsx';
import { t } from '../i18n.js';
import { changed } from './fields.jsx';

/** Unless the answer is yes, the form's action stops without a message, and the form stays unsaved. @param {Question} question */
export async function requireConsent(question) {
  if (!(await confirmed(question))) throw new Fault('', '');
}

/**
 * Asks before `wanted` replaces what somebody else has saved since the form was opened.
 * @param {object} opened @param {object} current @param {object} wanted
 */
export async function confirmOverwrite(opened, current, wanted) {
  const theirs = changed(opened, current);
  const names = Object.keys(changed(current, wanted)).filter((name) => name in theirs);
  if (!names.length) return;
  await requireConsent({
    title: t('overwrite.title'),
    text: t('overwrite.text', {
      names: joined(names.map((name) => translate(`fieldName.${name}`))),
    }),
    confirm: t('overwrite.confirm'),
    danger: true,
  });
}
