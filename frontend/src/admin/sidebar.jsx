import { useLayoutEffect } from 'preact/hooks';
import { address, redraw } from '../lib/router.js';
import { session, signOut } from '../lib/session.js';
import { Logo } from '../ui/brand.jsx';
import { useStore } from '../ui/hooks.js';
import { Icon } from '../ui/icons.jsx';
import { LanguageButton } from '../ui/language.jsx';
import { Button } from '../ui/parts.jsx';
import { t } from './i18n.js';

const SECTIONS = /** @type {const} */ ([
  ['sales', 'bolt'],
  ['orders', 'bag'],
  ['products', 'box'],
  ['home', 'layout'],
  ['shop', 'shop'],
  ['accounts', 'user'],
  ['tokens', 'key'],
  ['webhooks', 'send'],
]);

export function Sidebar() {
  const isAdmin = useStore(session).account?.admin;
  const here = useStore(address);
  useLayoutEffect(() => {
    document
      .querySelector('#header [aria-current=page]')
      ?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [here, isAdmin]);
  if (!isAdmin) return null;
  return (
    <header id="header">
      <Logo href="/admin/sales" fallback={t('console.title')} />
      <nav>
        {SECTIONS.map(([section, icon]) => (
          <a
            class="button bare"
            href={`/admin/${section}`}
            aria-current={here.startsWith(`/admin/${section}`) ? 'page' : undefined}
          >
            <Icon name={icon} />
            {t(`nav.${section}`)}
          </a>
        ))}
      </nav>
      <div class="extras">
        <a class="button bare" href="/">
          <Icon name="outward" />
          <span>{t('nav.storefront')}</span>
        </a>
        <LanguageButton />
        <Button kind="bare" action={() => signOut().then(redraw)}>
          <Icon name="exit" />
          <span>{t('signOut')}</span>
        </Button>
      </div>
    </header>
  );
}
