// Where the link that a new shop prints leads.

/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api, ignore } from '../../lib/api.js';
import { language } from '../../lib/i18n.js';
import { go, Redirect, takeFragment } from '../../lib/router.js';
import { setSignedIn, signedIn } from '../../lib/session.js';
import { LoginField, NewPasswordField, readLogin } from '../../ui/credentials.jsx';
import { Field, Form } from '../../ui/form.jsx';
import { LanguageButton } from '../../ui/language.jsx';
import { t } from '../i18n.js';

const Expired = () => (
  <>
    <h1>{t('welcome.expired')}</h1>
    <p class="quiet">
      {t('welcome.expiredText')} <code>flashsale admin owner-link</code>
    </p>
    <a class="button" href="/admin">
      {t('signIn.title')}
    </a>
  </>
);

/** @param {{ token: string }} props */
function Welcome({ token }) {
  const [isGood, setGood] = useState(!!token);
  /** @param {Values} values */
  async function claim(values) {
    const [password, nickname] = [values('password'), values('nickname')];
    const body = { ...readLogin(values), token, password, nickname, language };
    const session = await api.post('/owner', { body }).catch(ignore('link_expired'));
    if (!session) return setGood(false);
    setSignedIn(session.account);
    await go('/admin/shop', { replace: true });
  }
  return (
    <div class="door card stack loose">
      <div class="row spread">
        <span class="logo ours">{t('console.title')}</span>
        <LanguageButton />
      </div>
      {isGood ? (
        <>
          <div class="stack tight">
            <h1>{t('welcome.title')}</h1>
            <p class="quiet">{t('welcome.text')}</p>
          </div>
          <Form action={claim} submit={t('welcome.submit')} kind="primary large">
            <Field
              label={t('welcome.name')}
              name="nickname"
              required
              maxLength={100}
              autocomplete="name"
            />
            <LoginField />
            <NewPasswordField name="password" label={t('account.password')} />
          </Form>
        </>
      ) : (
        <Expired />
      )}
    </div>
  );
}

/** @type {View} */
export async function welcomeView() {
  const token = takeFragment().get('token') ?? '';
  if ((await signedIn())?.admin) throw new Redirect('/admin');
  return <Welcome key={token} token={token} />;
}
