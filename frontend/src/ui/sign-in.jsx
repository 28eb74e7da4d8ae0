/** @import { Account } from '#api' */
/** @import { Proof, Send } from './codes.jsx' */
/** @import { Values } from './form.jsx' */
import { useState } from 'preact/hooks';
import { language, t } from '../lib/i18n.js';
import { askToSignIn, knownShop, session, signIn } from '../lib/session.js';
import { CodeSteps, canBeSentCodes } from './codes.jsx';
import { LoginField, PasswordField, readLogin, useSecondFactor } from './credentials.jsx';
import { Dialog } from './dialog.jsx';
import { Field, Form } from './form.jsx';
import { useStore } from './hooks.js';
import { Button } from './parts.jsx';

/** @typedef {(account: Account) => unknown} OnSignedIn */

/** @param {{ login?: string, onSignedIn: OnSignedIn }} props */
export function PasswordSignIn({ login, onSignedIn }) {
  const { field, askIfNeeded } = useSecondFactor();
  /** @param {Values} values */
  const send = (values) =>
    signIn({
      ...readLogin(values),
      password: values('password'),
      second_factor: values('second_factor') || undefined,
    }).then(onSignedIn, askIfNeeded);
  return (
    <Form action={send} submit={t('signIn.title')} kind="primary large">
      <LoginField login={login} />
      <PasswordField autofocus={!!login} />
      {field}
    </Form>
  );
}

/** It shows that whoever proves an unverified account's login also made that account. */
const OldPassword = () => (
  <details class="aside">
    <summary>{t('signIn.hadPassword')}</summary>
    <Field
      label={t('signIn.oldPassword')}
      name="password"
      type="password"
      autocomplete="current-password"
      hint={t('signIn.oldPasswordHint')}
    />
  </details>
);

/** @param {{ account?: Account, send?: Send, onSignedIn: OnSignedIn }} props */
export function CodeSignIn({ account, send, onSignedIn }) {
  /** @param {Proof} proof @param {Values} values */
  const prove = async (proof, values) =>
    onSignedIn(await signIn({ ...proof, password: values('password') || undefined, language }));
  return (
    <CodeSteps
      purpose="sign-in"
      login={account?.login_display}
      send={send}
      prove={prove}
      submit={t('signIn.title')}
    >
      {!account?.verified && <OldPassword />}
    </CodeSteps>
  );
}

/**
 * Signs the same account in over the open page, in whichever ways it has.
 * @param {{ account: Account, title: string, text: string, onSignedIn?: () => void, onClose: () => void }} props
 */
export function SignInAgain({ account, title, text, onSignedIn, onClose }) {
  const { id, admin, has_password, login_display } = account;
  const shop = useStore(knownShop);
  const hasCodes = !admin && !!shop && canBeSentCodes(account, shop);
  const [byPassword, setByPassword] = useState(has_password);
  // What is on show belongs to the account that was signed in.
  const carryOn = (/** @type {Account} */ other) =>
    other.id === id ? onSignedIn?.() : location.reload();
  const noWayIn = t(login_display ? 'reset.askShop' : 'session.elsewhere');
  return (
    <Dialog title={title} text={has_password || hasCodes ? text : noWayIn} onClose={onClose}>
      {byPassword && <PasswordSignIn login={login_display} onSignedIn={carryOn} />}
      {!byPassword && hasCodes && <CodeSignIn account={account} onSignedIn={carryOn} />}
      <div class="row spread small">
        {has_password && hasCodes && (
          <Button kind="bare" action={() => setByPassword(!byPassword)}>
            {t(byPassword ? 'signIn.byCode' : 'signIn.byPassword')}
          </Button>
        )}
        <Button kind="bare" action={onClose}>
          {t('session.later')}
        </Button>
      </div>
    </Dialog>
  );
}

/** Offers sign-in over whichever page is open, which stays as it is with all that was typed. */
export function EndedSession() {
  const { account, ended, asking } = useStore(session);
  if (!account || !ended) return null;
  return (
    <div id="session" class="row spread" role="alert" data-tone="warn">
      <strong>{t('session.ended')}</strong>
      <Button kind="primary" action={askToSignIn}>
        {t('session.signIn')}
      </Button>
      {asking && (
        <SignInAgain
          account={account}
          title={t('session.ended')}
          text={t('session.text')}
          onClose={() => askToSignIn(false)}
        />
      )}
    </div>
  );
}
