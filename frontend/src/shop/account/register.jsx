/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { language, t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { shop, signedIn, signIn } from '../../lib/session.js';
import { LoginField, NewPasswordField, readLogin } from '../../ui/credentials.jsx';
import { Form } from '../../ui/form.jsx';
import { CardPage } from '../parts.jsx';
import { NicknameField } from './fields.jsx';
import { andBack, carryOn, nextUrl } from './onward.js';

/** @type {View} */
export async function registerView({ query }) {
  if (await signedIn()) throw new Redirect(nextUrl(query));
  const isOpen = (await shop).registration === 'open';

  // If the sign-in is refused as too busy, pressing again must not register again.
  let registered = '';
  /** @param {Values} values */
  async function register(values) {
    const credentials = { ...readLogin(values), password: values('password') };
    const login = JSON.stringify(readLogin(values));
    if (registered !== login) {
      await api.post('/accounts', {
        body: { ...credentials, nickname: values('nickname'), language },
      });
    }
    registered = login;
    await signIn(credentials);
    await carryOn(query);
  }

  return (
    <CardPage
      title={t('register.title')}
      text={t(isOpen ? 'register.text' : 'error.registration_closed')}
    >
      {isOpen && (
        <Form action={register} submit={t('register.title')} kind="primary large">
          <LoginField />
          <NicknameField />
          <NewPasswordField name="password" label={t('account.password')} />
        </Form>
      )}
      <p class="row spread small">
        <a href={andBack('/sign-in')}>{t('register.haveOne')}</a>
        <a class="quiet" href={andBack('/reset')}>
          {t('signIn.forgot')}
        </a>
      </p>
    </CardPage>
  );
}
