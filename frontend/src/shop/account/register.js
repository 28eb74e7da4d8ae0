/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { language, t } from '../../lib/i18n.js';
import { shop, signIn } from '../../lib/session.js';
import { loginField } from '../../ui/credentials.js';
import { form, submit } from '../../ui/form.js';
import { andBack } from '../parts.js';
import { carryOn, doorway, newPasswordField, nicknameField } from './parts.js';

/** @type {View} */
export default async function view({ query }) {
  const links = h(
    'p.row.spread.small',
    h('a', { href: andBack('/sign-in') }, t('register.haveOne')),
    h('a.quiet', { href: andBack('/reset') }, t('signIn.forgot')),
  );
  if ((await shop).registration !== 'open') {
    return doorway(t('register.title'), t('error.registration_closed'), links);
  }
  // If the sign-in is refused as too busy, pressing again must not register again.
  let registered = '';
  return doorway(
    t('register.title'),
    t('register.text'),
    form(
      async (values) => {
        const [login, password, nickname] = [
          values('login'),
          values('password'),
          values('nickname'),
        ];
        if (registered !== login) {
          await api.post('/accounts', { body: { login, password, nickname, language } });
        }
        registered = login;
        await signIn(login, password);
        await carryOn(query);
      },
      loginField(),
      nicknameField(),
      newPasswordField('password', t('account.password')),
      submit(t('register.title'), 'primary.large'),
    ),
    links,
  );
}
