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
import { NewPasswordField } from '../../ui/credentials.jsx';
import { Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { CardPage } from '../parts.jsx';
import { carryOn } from './onward.js';

/** @type {View} */
export async function resetView({ query }) {
  /** @param {Proof | { token: string }} proof @param {Values} values */
  async function reset(proof, values) {
    const body = { ...proof, new_password: values('new_password') };
    setSignedIn((await api.post('/password-resets', { body })).account);
    toast(t('account.passwordChanged'));
    await carryOn(query);
  }

  const token = takeFragment().get('token');
  if (token) {
    return (
      <CardPage title={t('reset.title')} text={t('reset.linkText')}>
        <Form
          action={(values) => reset({ token }, values)}
          submit={t('reset.submit')}
          kind="primary large"
        >
          <NewPasswordField />
        </Form>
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
