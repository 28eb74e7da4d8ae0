// Setting a forgotten password, with an administrator's link or with a code.

/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
/** @import { SentCode } from './codes.jsx' */
import { useState } from 'preact/hooks';
import { api, ignore } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { language, t } from '../../lib/i18n.js';
import { takeFragment } from '../../lib/router.js';
import { setSignedIn, shop, signIn } from '../../lib/session.js';
import { LoginField, NewPasswordField, readLogin } from '../../ui/credentials.jsx';
import { Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button, Notice } from '../../ui/parts.jsx';
import { CardPage } from '../parts.jsx';
import { CodeField, SendAgain, useSentCode } from './codes.jsx';
import { NicknameField } from './fields.jsx';
import { carryOn } from './onward.js';

/** @param {{ token: string } | { code_id: string, code: string }} proof @param {string} new_password */
async function reset(proof, new_password) {
  const { account } = await api.post('/password-resets', { body: { ...proof, new_password } });
  setSignedIn(account);
  toast(t('account.passwordChanged'));
  return account;
}

/** @typedef {{ code: string, password: string }} Typed */

/** The code proves a login that no verified account has. @param {{ sent: SentCode, typed: Typed, onDone: () => unknown }} props */
function StartAfresh({ sent: { id, login, phone_country }, typed: { code, password }, onDone }) {
  /** @param {Values} values */
  async function register(values) {
    const credentials = { login, phone_country, password };
    const body = { ...credentials, code_id: id, code, nickname: values('nickname'), language };
    await api.post('/accounts', { body });
    await signIn(credentials);
    await onDone();
  }
  return (
    <Form action={register} submit={t('register.title')} kind="primary large" focused>
      <Notice tone="info">{t('reset.afresh')}</Notice>
      <NicknameField />
    </Form>
  );
}

/** @param {{ query: URLSearchParams }} props */
function ResetByCode({ query }) {
  const [sent, setSent] = useSentCode('reset');
  const [unverified, setUnverified] = useState(/** @type {Typed | undefined} */ (undefined));

  /** @param {Pick<SentCode, 'login' | 'phone_country'>} to */
  async function send({ login, phone_country }) {
    const code = await api.post('/codes', { body: { login, phone_country, language } });
    setSent({ ...code, login, phone_country });
  }
  const finish = () => carryOn(query).then(() => setSent());

  if (!sent) {
    return (
      <Form
        action={(values) => send(readLogin(values))}
        submit={t('code.send')}
        kind="primary large"
      >
        <LoginField />
      </Form>
    );
  }
  if (unverified) return <StartAfresh sent={sent} typed={unverified} onDone={finish} />;

  const code_id = sent.id;
  /** @param {Values} values */
  async function prove(values) {
    const [code, password] = [values('code'), values('new_password')];
    if (await reset({ code_id, code }, password).catch(ignore('login_unverified'))) await finish();
    else setUnverified({ code, password });
  }
  return (
    <div class="stack tight">
      <Form action={prove} submit={t('reset.submit')} kind="primary large" focused>
        <CodeField sent={sent} />
        <NewPasswordField />
      </Form>
      <SendAgain sent={sent} send={() => send(sent)} />
      <Button kind="bare" action={() => setSent()}>
        {t('code.otherLogin')}
      </Button>
    </div>
  );
}

/** @type {View} */
export async function resetView({ query }) {
  const token = takeFragment().get('token');
  if (token) {
    /** @param {Values} values */
    const send = (values) => reset({ token }, values('new_password')).then(() => carryOn(query));
    return (
      <CardPage title={t('reset.title')} text={t('reset.linkText')}>
        <Form action={send} submit={t('reset.submit')} kind="primary large">
          <NewPasswordField />
        </Form>
      </CardPage>
    );
  }
  const [{ code_logins }] = await Promise.all([shop, clockIsSet]);
  if (!code_logins.length) return <CardPage title={t('reset.title')} text={t('reset.askShop')} />;
  return (
    <CardPage title={t('reset.title')} text={t('reset.text')}>
      <ResetByCode query={query} />
    </CardPage>
  );
}
