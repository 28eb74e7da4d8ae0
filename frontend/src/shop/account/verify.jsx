/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api, Refusal } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { setSignedIn, shop, signedIn } from '../../lib/session.js';
import { Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { CardPage } from '../parts.jsx';
import { CodeField, canBeSentCodes, SendAgain, useSentCode } from './codes.jsx';
import { carryOn, nextUrl } from './onward.js';

/** @param {{ accountId: string, login: string, query: URLSearchParams }} props */
function Verification({ accountId, login, query }) {
  const [sent, setSent] = useSentCode(`verify:${accountId}`);
  const send = async () => setSent({ ...(await api.post('/me/codes')), login });
  if (!sent) return <Form action={send} submit={t('code.send')} kind="primary large" />;

  const code_id = sent.id;
  /** @param {Values} values */
  async function verify(values) {
    setSignedIn(await api.post('/me/verification', { body: { code_id, code: values('code') } }));
    toast(t('verify.done'));
    await carryOn(query);
    setSent();
  }
  return (
    <div class="stack tight">
      <Form action={verify} submit={t('verify.submit')} kind="primary large" focused>
        <CodeField sent={sent} />
      </Form>
      <SendAgain sent={sent} send={send} />
    </div>
  );
}

/** @type {View} */
export async function verifyView({ query }) {
  const [account, settings] = await Promise.all([signedIn(), shop, clockIsSet]);
  if (!account) throw new Refusal('unauthenticated');
  if (account.verified) throw new Redirect(nextUrl(query));
  if (!canBeSentCodes(account, settings)) {
    return <CardPage title={t('verify.title')} text={t('error.cannot_deliver')} />;
  }
  const login = account.login_display ?? '';
  return (
    <CardPage title={t('verify.title')} text={t('verify.text', { login })}>
      <Verification accountId={account.id} login={login} query={query} />
    </CardPage>
  );
}
