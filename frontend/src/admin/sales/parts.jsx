/** @import { Sale, Shop } from '#api' */
/** @import { Tone } from '../../ui/parts.jsx' */
import { Badge, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** @type {Record<Sale['status'], Tone>} */
export const SALE_TONES = {
  live: 'good',
  upcoming: 'info',
  paused: 'warn',
  draft: 'plain',
  ended: 'plain',
};

/** @param {Sale} sale */
export const waitersOf = ({ variants }) => variants.reduce((sum, { waiters }) => sum + waiters, 0);

/** @param {{ sale: Sale }} props */
export const SaleBadge = ({ sale: { status } }) => (
  <Badge tone={SALE_TONES[status]}>{t(`saleStatus.${status}`)}</Badge>
);

/** For a sale that only verified accounts may enter: who cannot get a code. @param {{ shop: Shop }} props */
export function DeliveryNotice({ shop: { code_logins } }) {
  const [email, mobile] = [code_logins.includes('email'), code_logins.includes('phone')];
  if (email && mobile) return null;
  const gap = email ? 'mobile' : mobile ? 'email' : 'all';
  return (
    <Notice tone="warn">
      <strong>{t(`delivery.${gap}`)}</strong>
      <p>{t('delivery.remedy')}</p>
    </Notice>
  );
}
