/** @import { View } from '#types' */
import { api, ignore, persist } from '../../lib/api.js';
import { t } from '../../lib/i18n.js';
import { Redirect, takeFragment } from '../../lib/router.js';
import { deviceZone, setSignedIn } from '../../lib/session.js';
import { CardPage } from '../parts.jsx';
import { nextUrl } from './onward.js';

/** Signs in a buyer whom the merchant's own site has sent over. @type {View} */
export async function handoffView({ signal }) {
  const fragment = takeFragment();
  const body = { token: fragment.get('token') ?? '', time_zone: deviceZone };
  const redeem = () => api.post('/sessions/handoff', { body });
  const session = await persist(redeem, { signal }).catch(
    ignore('link_expired', 'invalid_request'),
  );
  if (session) {
    setSignedIn(session.account);
    throw new Redirect(nextUrl(fragment));
  }
  return (
    <CardPage title={t('handoff.expired')} text={t('handoff.expiredText')}>
      <a class="button" href={nextUrl(fragment)}>
        {t('handoff.onward')}
      </a>
    </CardPage>
  );
}
