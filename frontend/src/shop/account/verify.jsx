/** @import { View } from '#types' */
/** @import { Proof } from '../../ui/codes.jsx' */
import { api, refused } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { setSignedIn, shop } from '../../lib/session.js';
import { CodeSteps, canBeSentCodes } from '../../ui/codes.jsx';
import { toast } from '../../ui/messages.jsx';
import { CardPage } from '../parts.jsx';
import { andBack, carryOn, nextUrl } from './onward.js';

/** The way to verify and come back, if that is what the refusal asks for. @param {{ refusal: unknown }} props */
export const VerifyOffer = ({ refusal }) =>
  refused(refusal, 'not_eligible') &&
  (refusal.problem.reason === 'verify_to_wait' || refusal.problem.reason === 'not_verified') ? (
    <div>
      <a class="button primary" href={andBack('/verify')}>
        {t('verify.title')}
      </a>
    </div>
  ) : null;

/** @type {View} */
export async function verifyView({ query, signal }) {
  // It is read afresh, since the server may have just refused what this tab takes to be verified.
  const [account, settings] = await Promise.all([api.get('/me', { signal }), shop, clockIsSet]);
  setSignedIn(account);
  if (account.verified) throw new Redirect(nextUrl(query));

  /** @param {Proof} body */
  async function verify(body) {
    setSignedIn(await api.post('/me/verification', { body }));
    toast(t('verify.done'));
    await carryOn(query);
  }
  const login = account.login_display ?? '';
  const isReachable = canBeSentCodes(account, settings);
  return (
    <CardPage
      title={t('verify.title')}
      text={isReachable ? t('verify.text', { login }) : t('error.cannot_deliver')}
    >
      {isReachable && (
        <CodeSteps
          purpose="verify"
          login={login}
          send={() => api.post('/me/codes')}
          prove={verify}
          submit={t('verify.submit')}
        />
      )}
      {login && settings.code_logins.length > 0 && (
        <a class="small" href={andBack('/account/login')}>
          {t('login.title')}
        </a>
      )}
    </CardPage>
  );
}
