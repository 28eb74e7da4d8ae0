import { refused } from '../lib/api.js';
import { fill, h, landmark } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { Redirect, startRouter } from '../lib/router.js';
import { setSignedIn, shop, signedIn } from '../lib/session.js';
import { icon } from '../ui/icons.js';
import { languageButton } from '../ui/language.js';
import { failure, loading, notFound } from '../ui/parts.js';
import { andBack } from './parts.js';

async function drawHeader() {
  const [{ name }, account] = await Promise.all([shop, signedIn()]);
  fill(
    landmark('header'),
    h('a.skip.button', { href: '#main' }, t('skip')),
    h('a.logo', { href: '/' }, name),
    h(
      'nav',
      languageButton(),
      account
        ? [
            h('a.button.bare', { href: '/orders' }, icon('bag'), h('span', t('orders.title'))),
            h('a.button.bare', { href: '/account' }, icon('user'), h('span', t('account.title'))),
          ]
        : h('a.button.bare', { href: andBack('/sign-in') }, t('signIn.title')),
    ),
  );
}

addEventListener('account', drawHeader);

startRouter({
  routes: {
    '/': () => import('./home.js'),
    '/sales/:id': () => import('./sale/page.js'),
    '/orders': () => import('./orders/list.js'),
    '/orders/:id': () => import('./orders/order.js'),
    '/orders/:id/demo-pay': () => import('./orders/demo-pay.js'),
    '/sign-in': () => import('./account/sign-in.js'),
    '/register': () => import('./account/register.js'),
    '/verify': () => import('./account/verify.js'),
    '/reset': () => import('./account/reset.js'),
    '/handoff': () => import('./account/handoff.js'),
    '/account': () => import('./account/profile.js'),
  },
  missing: () => notFound('/'),
  owns: (path) => !/^\/(admin|docs)\b/.test(path),
  loading,
  failed(error) {
    if (!refused(error, 'unauthenticated')) return failure(error, '/');
    setSignedIn();
    throw new Redirect(andBack('/sign-in'));
  },
  async shown(heading) {
    drawHeader();
    document.title = [...new Set([heading, (await shop).name])].join(' · ');
  },
});
