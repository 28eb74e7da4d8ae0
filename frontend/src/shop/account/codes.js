/** @import { Account, Shop } from '#api' */
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { field } from '../../ui/form.js';
import { button, toast } from '../../ui/parts.js';

/** @param {Account} account @param {Shop} shop */
export const canBeSentCodes = ({ login }, { code_logins }) =>
  !!login && code_logins.includes(login.includes('@') ? 'email' : 'phone');

/**
 * Has a code sent, and gives the field for it.
 * @param {string} login @param {() => Promise<{ id: string }>} send
 */
export async function sendCode(login, send) {
  let { id } = await send();
  async function sendAgain() {
    ({ id } = await send());
    toast(t('code.sent', { login }));
  }
  return {
    id: () => id,
    field: field(
      t('code.label'),
      'code',
      { required: true, inputMode: 'numeric', autocomplete: 'one-time-code' },
      t('code.sent', { login }),
    ),
    again: h('div.stack', button(t('code.again'), sendAgain, 'bare')),
  };
}
