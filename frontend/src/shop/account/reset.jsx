// Setting a forgotten password, with an administrator's link or with a code.

/** @import { View } from '#types' */
/** @import { Proof } from '../../ui/codes.jsx' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { takeFragment } from '../../lib/router.js';
import { setSignedIn, shop, signedIn } from '../../lib/session.js';
import { CodeSteps } from '../../ui/codes.jsx';
import { NewPasswordField, useSecondFactor } from '../../ui/credentials.jsx';
import { Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { CardPage } from '../parts.jsx';
import { carryOn } from './onward.js';

/** @typedef {(proof: Proof | { token: string }, values: Values) => Promise<void>} Reset */

/** @param {{ token: string, reset: Reset }} props */
function LinkForm({ token, reset }) {
  const { field, askIfNeeded } = useSecondFactor();
  return (
    <Form
      action={(values) => reset({ token }, values).catch(askIfNeeded)}
      submit={t('reset.submit')}
      kind="primary large"
    >
      <NewPasswordField />
      {field}
    </Form>
  );
}

/** @type {View} */
export async function resetView({ query }) {
  /** @type {Reset} */
  async function reset(proof, values) {
    const second_factor = values('second_factor') || undefined;
    const body = { ...proof, new_password: values('new_password'), second_factor };
    const { account } = await api.post('/password-resets', { body });
    setSignedIn(account);
    toast(t('account.passwordChanged'));
    if (account.admin) location.replace('/admin');
    else await carryOn(query);
  }

  const token = takeFragment().get('token');
  if (token) {
    const purpose = query.has('invited') ? 'join' : 'reset';
    return (
      <CardPage title={t(`${purpose}.title`)} text={t(`${purpose}.linkText`)}>
        <LinkForm token={token} reset={reset} />
      </CardPage>
    );
  }
  const [{ code_logins }, account] = await Promise.all([shop, signedIn(), clockIsSet]);
  if (!code_logins.length) return <CardPage title={t('reset.title')} text={t('reset.askShop')} />;
  return (
    <CardPage title={t('reset.title')} text={t('reset.text')}>
      <CodeSteps
        purpose="reset"
        login={account?.login_display}
        prove={reset}
        submit={t('reset.submit')}
      >
        <NewPasswordField />
      </CodeSteps>
    </CardPage>
  );
}
