import { fill, h, landmark } from '../lib/dom.js';
import { redraw } from '../lib/router.js';
import { shop, signedIn, signOut } from '../lib/session.js';
import { icon, strokes } from '../ui/icons.js';
import { languageButton } from '../ui/language.js';
import { button } from '../ui/parts.js';
import { t } from './i18n.js';

const sections = () =>
  /** @type {const} */ ([
    ['sales', icon('bolt')],
    ['orders', icon('bag')],
    ['products', icon('box')],
    ['home', strokes('M4 4h16v7H4zm0 11h6v5H4zm10 0h6v5h-6z')],
    ['accounts', icon('user')],
    ['tokens', strokes('M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 1.2L20 4m-3.5 3.5L19 10')],
    ['webhooks', strokes('M21 3 3 10.5l7.5 3 3 7.5zM10.5 13.5 21 3')],
  ]);

export async function drawSidebar() {
  const [{ name }, account] = await Promise.all([shop, signedIn()]);
  if (!account?.admin) return fill(landmark('header'));
  const links = sections().map(([section, picture]) => {
    const href = `/admin/${section}`;
    const current = location.pathname.startsWith(href) ? 'page' : undefined;
    return h('a.button.bare', { href, 'aria-current': current }, picture, t(`nav.${section}`));
  });
  fill(
    landmark('header'),
    h('a.skip.button', { href: '#main' }, t('skip')),
    h('a.logo', { href: '/admin/sales' }, name),
    h('nav', links),
    h(
      'div.extras',
      h(
        'a.button.bare',
        { href: '/' },
        strokes('M14 4h6v6m0-6-9 9M9 5H4v15h15v-5'),
        h('span', t('nav.storefront')),
      ),
      languageButton(),
      button(
        [strokes('M10 4H4v16h6m5-12 4 4-4 4m4-4H9'), h('span', t('signOut'))],
        () => signOut().then(redraw),
        'bare',
      ),
    ),
  );
  links
    .find((link) => link.hasAttribute('aria-current'))
    ?.scrollIntoView({ block: 'nearest', inline: 'center' });
}
