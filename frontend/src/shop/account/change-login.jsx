/** @import { Account } from '#api' */
/** @import { View } from '#types' */
/** @import { Proof } from '../../ui/codes.jsx' */
import { api, refused } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { go, Redirect } from '../../lib/router.js';
import { setSignedIn, shop } from '../../lib/session.js';
import { CodeSteps } from '../../ui/codes.jsx';
import { Fault } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { CardPage } from '../parts.jsx';
import { useFreshSignIn } from './fresh-sign-in.jsx';
import { nextUrl } from './onward.js';

/** @param {{ account: Account, next: string }} props */
function ChangeLogin({ account, next }) {
  const { freshly, dialog } = useFreshSignIn(account);
  /** @param {Proof} body */
  async function change(body) {
    try {
      setSignedIn(await freshly(() => api.put('/me/login', { body })));
    } catch (error) {
      // The usual words for this refusal are for someone who is registering.
      const isTaken = refused(error, 'login_taken') && error.problem.reason !== 'inbox_in_sale';
      throw isTaken ? new Fault('code', t('login.taken')) : error;
    }
    toast(t('login.changed'));
    await go(next, { replace: true });
  }
  return (
    <CardPage
      title={t('login.title')}
      text={t('login.text', { login: `${account.login_display}` })}
    >
      <CodeSteps
        purpose={`login:${account.id}`}
        loginLabel={t('login.new')}
        prove={change}
        submit={t('login.submit')}
      />
      {dialog}
    </CardPage>
  );
}

/** @type {View} */
export async function changeLoginView({ query, signal }) {
  const [account, settings] = await Promise.all([api.get('/me', { signal }), shop, clockIsSet]);
  if (!account.login || !settings.code_logins.length) throw new Redirect('/account');
  return <ChangeLogin account={account} next={nextUrl(query, 'next', '/account')} />;
}
