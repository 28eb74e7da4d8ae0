/** @import { View } from '#types' */
import { api, ignore, persist } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { Redirect } from '../../lib/router.js';
import { setSignedIn } from '../../lib/session.js';
import { doorway, nextUrl, takeFragment } from './parts.js';

/** Signs in a buyer whom the merchant's own site has sent over. @type {View} */
export default async function view({ signal }) {
  const fragment = takeFragment();
  const body = { token: fragment.get('token') ?? '' };
  const redeem = () => api.post('/sessions/handoff', { body });
  const session = await persist(redeem, { signal }).catch(
    ignore('link_expired', 'invalid_request'),
  );
  if (!session) {
    const onward = h('a.button', { href: nextUrl(fragment) }, t('handoff.onward'));
    return doorway(t('handoff.expired'), t('handoff.expiredText'), onward);
  }
  setSignedIn(session.account);
  throw new Redirect(nextUrl(fragment));
}
