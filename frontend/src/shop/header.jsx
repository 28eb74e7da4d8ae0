import { t } from '../lib/i18n.js';
import { address } from '../lib/router.js';
import { session } from '../lib/session.js';
import { Logo } from '../ui/brand.jsx';
import { useStore } from '../ui/hooks.js';
import { Icon } from '../ui/icons.jsx';
import { LanguageButton } from '../ui/language.jsx';
import { andBack } from './account/onward.js';

export function Header() {
  const { known, account } = useStore(session);
  // The link to sign in leads back to the present address.
  useStore(address);
  return (
    <header id="header">
      <Logo href="/" fallback={t('failure.home')} />
      {known && (
        <nav>
          <LanguageButton />
          {account ? (
            <>
              <a class="button bare" href="/orders">
                <Icon name="bag" />
                <span>{t('orders.title')}</span>
              </a>
              <a class="button bare" href="/account">
                <Icon name="user" />
                <span>{t('account.title')}</span>
              </a>
            </>
          ) : (
            <a class="button bare" href={andBack('/sign-in')}>
              {t('signIn.title')}
            </a>
          )}
        </nav>
      )}
    </header>
  );
}
