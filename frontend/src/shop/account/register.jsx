/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { language, t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { deviceZone, setSignedIn, shop, signedIn } from '../../lib/session.js';
import { LoginField, NewPasswordField, readLogin } from '../../ui/credentials.jsx';
import { Form } from '../../ui/form.jsx';
import { CardPage } from '../parts.jsx';
import { andBack, carryOn, nextUrl } from './onward.js';

/** @type {View} */
export async function registerView({ query }) {
  if (await signedIn()) throw new Redirect(nextUrl(query));
  const isOpen = (await shop).registration === 'open';

  /** @param {Values} values */
  async function register(values) {
    const credentials = { ...readLogin(values), password: values('password') };
    // The cookie is the session, so the token is kept out of what the page holds.
    const { token: _, ...account } = await api.post('/accounts', {
      body: { ...credentials, language, time_zone: deviceZone, sign_in: true },
    });
    setSignedIn(account);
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
