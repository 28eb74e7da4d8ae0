/** @import { View } from '#types' */
import { api, Refusal } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { setSignedIn, shop, signedIn } from '../../lib/session.js';
import { form, submit } from '../../ui/form.js';
import { toast } from '../../ui/parts.js';
import { canBeSentCodes, sendCode } from './codes.js';
import { carryOn, doorway, nextUrl } from './parts.js';

/** @type {View} */
export default async function view({ query }) {
  const account = await signedIn();
  if (!account) throw new Refusal('unauthenticated');
  if (account.verified) throw new Redirect(nextUrl(query));
  if (!canBeSentCodes(account, await shop))
    return doorway(t('verify.title'), t('error.cannot_deliver'));
  const login = account.login ?? '';

  async function askForCode() {
    const code = await sendCode(login, () => api.post('/me/codes'));
    const entry = form(
      async (values) => {
        const body = { code_id: code.id(), code: values('code') };
        setSignedIn(await api.post('/me/verification', { body }));
        toast(t('verify.done'));
        await carryOn(query);
      },
      code.field,
      submit(t('verify.submit'), 'primary.large'),
    );
    fill(step, entry, code.again);
    entry.querySelector('input')?.focus();
  }

  const step = h('div.stack.tight', form(askForCode, submit(t('code.send'), 'primary.large')));
  return doorway(t('verify.title'), t('verify.text', { login }), step);
}
