import { t } from '../lib/i18n.js';
import { knownShop } from '../lib/session.js';
import { useStore } from '../ui/hooks.js';

/** The shop's e-mail address and phone, as far as it has given them. */
export function ContactLinks() {
  const { contact_email, contact_phone } = useStore(knownShop) ?? {};
  // A trunk prefix in brackets, or an extension, is not part of what is dialled.
  const dialled = contact_phone?.replace(/\(0\)|[^-+./()\d\s].*/g, '').replace(/[^+\d]/g, '');
  return (
    <p class="row">
      {contact_email && <a href={`mailto:${contact_email}`}>{contact_email}</a>}
      {contact_phone && <a href={dialled ? `tel:${dialled}` : undefined}>{contact_phone}</a>}
    </p>
  );
}

export function Footer() {
  const shop = useStore(knownShop);
  if (!shop) return null;
  const { name, contact_address, pages } = shop;
  return (
    <footer id="footer">
      <address class="stack tight">
        <strong>
          <bdi>{name}</bdi>
        </strong>
        <p dir="auto">{contact_address}</p>
        <ContactLinks />
      </address>
      {pages.length > 0 && (
        <nav class="row" aria-label={t('legal.title')}>
          {pages.map((kind) => (
            <a href={`/pages/${kind}`}>{t(`legal.${kind}`)}</a>
          ))}
        </nav>
      )}
    </footer>
  );
}
