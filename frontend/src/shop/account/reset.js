// Setting a forgotten password, with an administrator's link or with a code.

/** @import { View } from '#types' */
import { api, ignore } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { language, t } from '../../lib/i18n.js';
import { setSignedIn, shop, signIn } from '../../lib/session.js';
import { loginField } from '../../ui/credentials.js';
import { form, submit } from '../../ui/form.js';
import { notice, toast } from '../../ui/parts.js';
import { sendCode } from './codes.js';
import { carryOn, doorway, newPasswordField, nicknameField, takeFragment } from './parts.js';

/** @type {View} */
export default async function view({ query }) {
  const token = takeFragment().get('token');
  const step = h('div.stack.tight');

  /** @param {Node[]} content */
  function show(...content) {
    fill(step, content);
    step.querySelector('input')?.focus();
  }

  /** @param {{ token: string } | { code_id: string, code: string }} proof @param {string} new_password */
  async function reset(proof, new_password) {
    const { account } = await api.post('/password-resets', { body: { ...proof, new_password } });
    setSignedIn(account);
    toast(t('account.passwordChanged'));
    await carryOn(query);
    return true;
  }

  /** The code proves the login, which no verified account has. @param {{ login: string, password: string, code_id: string, code: string }} proven */
  const startAfresh = (proven) =>
    form(
      async (values) => {
        await api.post('/accounts', {
          body: { ...proven, nickname: values('nickname'), language },
        });
        await signIn(proven.login, proven.password);
        await carryOn(query);
      },
      notice('info', t('reset.afresh')),
      nicknameField(),
      submit(t('register.title'), 'primary.large'),
    );

  /** @param {string} login */
  async function askForCode(login) {
    const code = await sendCode(login, () => api.post('/codes', { body: { login, language } }));
    const entry = form(
      async (values) => {
        const [proof, password] = [
          { code_id: code.id(), code: values('code') },
          values('new_password'),
        ];
        const done = await reset(proof, password).catch(ignore('login_unverified'));
        if (!done) show(startAfresh({ ...proof, login, password }));
      },
      code.field,
      newPasswordField('new_password'),
      submit(t('reset.submit'), 'primary.large'),
    );
    show(entry, code.again);
  }

  if (token) {
    const send = submit(t('reset.submit'), 'primary.large');
    const entry = form(
      (values) => reset({ token }, values('new_password')),
      newPasswordField('new_password'),
      send,
    );
    return doorway(t('reset.title'), t('reset.linkText'), entry);
  }
  if (!(await shop).code_logins.length) return doorway(t('reset.title'), t('reset.askShop'));
  const send = submit(t('code.send'), 'primary.large');
  fill(
    step,
    form((values) => askForCode(values('login')), loginField(), send),
  );
  return doorway(t('reset.title'), t('reset.text'), step);
}
