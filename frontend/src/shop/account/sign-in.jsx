/** @import { View } from '#types' */
import { t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { shop, signedIn } from '../../lib/session.js';
import { SignInForm } from '../../ui/sign-in.jsx';
import { CardPage } from '../parts.jsx';
import { andBack, carryOn, nextUrl } from './onward.js';

/** @type {View} */
export async function signInView({ query }) {
  if (await signedIn()) throw new Redirect(nextUrl(query));
  const { registration } = await shop;
  return (
    <CardPage title={t('signIn.title')} text={t('signIn.text')}>
      <SignInForm onSignedIn={() => carryOn(query)} />
      <p class="row spread small">
        {registration === 'open' && <a href={andBack('/register')}>{t('register.title')}</a>}
        <a class="quiet" href={andBack('/reset')}>
          {t('signIn.forgot')}
        </a>
      </p>
    </CardPage>
  );
}
