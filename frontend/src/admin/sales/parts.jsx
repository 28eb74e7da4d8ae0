/** @import { Sale, Shop } from '#api' */
/** @import { Tone } from '../../ui/parts.jsx' */
import { now } from '../../lib/clock.js';
import { opensAt } from '../../lib/lobby.js';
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

/** The API calls such a sale `upcoming`, although buyers are taking part. @param {Sale} sale */
export const hasOpenLobby = (sale) =>
  sale.mode === 'fair_start' && sale.status === 'upcoming' && Date.parse(opensAt(sale)) <= now();

/** @param {{ sale: Sale }} props */
export const SaleBadge = ({ sale }) =>
  hasOpenLobby(sale) ? (
    <Badge tone="good">{t('saleStatus.lobby')}</Badge>
  ) : (
    <Badge tone={SALE_TONES[sale.status]}>{t(`saleStatus.${sale.status}`)}</Badge>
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
