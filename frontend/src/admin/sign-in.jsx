/** @import { Account } from '#api' */
import { redraw } from '../lib/router.js';
import { Fault } from '../ui/form.jsx';
import { LanguageButton } from '../ui/language.jsx';
import { PasswordSignIn } from '../ui/sign-in.jsx';
import { t } from './i18n.js';

/** @param {Account} account */
function enter({ admin }) {
  if (!admin) throw new Fault('login', t('console.notAdmin'));
  return redraw();
}

/** It stands in for whichever view was asked for, which follows once an administrator signs in. */
export const SignIn = () => (
  <div class="door card stack loose">
    <div class="row spread">
      <span class="logo ours">{t('console.title')}</span>
      <LanguageButton />
    </div>
    <h1>{t('signIn.title')}</h1>
    <PasswordSignIn onSignedIn={enter} />
    <p class="hint">
      {t('console.makeAdmin')} <code>flashsale admin owner-link</code>
    </p>
  </div>
);
