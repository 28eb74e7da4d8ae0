/** @import { Account } from '#api' */
/** @import { Values } from './form.jsx' */
import { t } from '../lib/i18n.js';
import { askToSignIn, session, signIn } from '../lib/session.js';
import { LoginField, PasswordField, readLogin } from './credentials.jsx';
import { Dialog } from './dialog.jsx';
import { Form } from './form.jsx';
import { useStore } from './hooks.js';
import { Button } from './parts.jsx';

/** @param {{ login?: string, onSignedIn: (account: Account) => unknown }} props */
export function SignInForm({ login, onSignedIn }) {
  /** @param {Values} values */
  const send = async (values) =>
    onSignedIn(await signIn({ ...readLogin(values), password: values('password') }));
  return (
    <Form action={send} submit={t('signIn.title')} kind="primary large">
      <LoginField login={login} />
      <PasswordField autofocus={!!login} />
    </Form>
  );
}

/** Offers sign-in over whichever page is open, which stays as it is with all that was typed. */
export function EndedSession() {
  const { account, ended, asking } = useStore(session);
  if (!account || !ended) return null;
  const close = () => askToSignIn(false);
  // What is on show belongs to the account that was signed in.
  const carryOn = (/** @type {Account} */ { id }) => id === account.id || location.reload();
  return (
    <div id="session" class="row spread" role="alert" data-tone="warn">
      <strong>{t('session.ended')}</strong>
      <Button kind="primary" action={askToSignIn}>
        {t('session.signIn')}
      </Button>
      {asking && (
        <Dialog
          title={t('session.ended')}
          text={t(account.has_password ? 'session.text' : 'session.elsewhere')}
          onClose={close}
        >
          {account.has_password && (
            <SignInForm login={account.login_display} onSignedIn={carryOn} />
          )}
          <div class="row spread small">
            {account.has_password && (
              <a class="quiet" href="/reset" target="_blank" rel="noopener">
                {t('signIn.forgot')}
              </a>
            )}
            <Button kind="bare" action={close}>
              {t('session.later')}
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
