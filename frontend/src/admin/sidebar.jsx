import { useLayoutEffect } from 'preact/hooks';
import { address, redraw } from '../lib/router.js';
import { session, signOut } from '../lib/session.js';
import { Logo } from '../ui/brand.jsx';
import { useStore } from '../ui/hooks.js';
import { Icon } from '../ui/icons.jsx';
import { LanguageButton } from '../ui/language.jsx';
import { Button } from '../ui/parts.jsx';
import { t } from './i18n.js';
import { may } from './scopes.js';

/** Each has its icon, and the scope that it needs. */
const SECTIONS = /** @type {const} */ ([
  ['sales', 'bolt', 'sales'],
  ['orders', 'bag', 'shipping'],
  ['products', 'box', 'catalog'],
  ['home', 'layout', 'catalog'],
  ['shop', 'shop', 'catalog'],
  ['accounts', 'user', 'accounts'],
  ['staff', 'people', 'owner'],
  ['tokens', 'key', 'tokens'],
  ['webhooks', 'send', 'tokens'],
]);

/** An import belongs to the section of what it brings in. @param {string} url */
const sectionOf = (url) =>
  url.replace('imports/shipments', 'orders').replace('imports/', '').split(/[/?]/)[2];

export function Sidebar() {
  const isAdmin = useStore(session).account?.admin;
  const here = sectionOf(useStore(address));
  useLayoutEffect(() => {
    document
      .querySelector('#header [aria-current=page]')
      ?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [here, isAdmin]);
  if (!isAdmin) return null;
  return (
    <header id="header">
      <Logo href="/admin" fallback={t('console.title')} />
      <nav>
        {SECTIONS.filter(([, , scope]) => may(scope)).map(([section, icon]) => (
          <a
            key={section}
            class="button bare"
            href={`/admin/${section}`}
            aria-current={here === section ? 'page' : undefined}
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
        <a
          class="button bare"
          href="/admin/security"
          aria-current={here === 'security' ? 'page' : undefined}
        >
          <Icon name="shield" />
          <span>{t('nav.security')}</span>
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
