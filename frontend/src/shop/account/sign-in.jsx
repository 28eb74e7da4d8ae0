/** @import { Shop } from '#api' */
/** @import { View } from '#types' */
/** @import { Send } from '../../ui/codes.jsx' */
import { useState } from 'preact/hooks';
import { refused } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { Redirect, setQuery } from '../../lib/router.js';
import { shop, signedIn } from '../../lib/session.js';
import { sendCode } from '../../ui/codes.jsx';
import { Button, Notice } from '../../ui/parts.jsx';
import { CodeSignIn, PasswordSignIn } from '../../ui/sign-in.jsx';
import { CardPage } from '../parts.jsx';
import { andBack, carryOn, nextUrl } from './onward.js';

/** @param {{ settings: Shop, query: URLSearchParams }} props */
function SignIn({ settings: { code_logins, registration }, query }) {
  const [hasCodes, isOpen] = [code_logins.length > 0, registration === 'open'];
  const [byPassword, setByPassword] = useState(!hasCodes || query.get('by') === 'password');
  const [unreachable, setUnreachable] = useState('');
  const enter = () => carryOn(query);

  /** @param {boolean} password @param {string} [login] one that can be sent no code */
  function choose(password, login = '') {
    setQuery({ by: password ? 'password' : '' });
    setByPassword(password);
    setUnreachable(login);
  }
  /** @type {Send} */
  const send = (to) =>
    sendCode(to).catch((error) => {
      if (!refused(error, 'cannot_deliver')) throw error;
      choose(true, to.login);
      return undefined;
    });

  const codeText = t(isOpen ? 'signIn.codeText' : 'signIn.closedText');
  return (
    <CardPage title={t('signIn.title')} text={byPassword ? t('signIn.text') : codeText}>
      <div role="alert">
        {unreachable && (
          <Notice tone="info">{t('signIn.unreachable', { login: unreachable })}</Notice>
        )}
      </div>
      {byPassword && <PasswordSignIn onSignedIn={enter} />}
      {byPassword && (
        <p class="row spread small">
          {isOpen && <a href={andBack('/register')}>{t('register.title')}</a>}
          <a class="quiet" href={andBack('/reset')}>
            {t('signIn.forgot')}
          </a>
        </p>
      )}
      {!byPassword && <CodeSignIn send={send} onSignedIn={enter} />}
      {hasCodes && (
        <Button action={() => choose(!byPassword)}>
          {t(byPassword ? 'signIn.byCode' : 'signIn.byPassword')}
        </Button>
      )}
    </CardPage>
  );
}

/** @type {View} */
export async function signInView({ query }) {
  if (await signedIn()) throw new Redirect(nextUrl(query));
  const [settings] = await Promise.all([shop, clockIsSet]);
  return <SignIn settings={settings} query={query} />;
}
