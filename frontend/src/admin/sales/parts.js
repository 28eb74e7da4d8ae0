/** @import { Sale, Shop } from '#api' */
/** @import { Tone } from '../../ui/parts.js' */
import { h } from '../../lib/dom.js';
import { badge, notice } from '../../ui/parts.js';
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
export const saleBadge = ({ status }) => badge(SALE_TONES[status], t(`saleStatus.${status}`));

/** For a sale that only verified accounts may enter: who cannot get a code. @param {Shop} shop */
export function deliveryNotice({ code_logins }) {
  const [email, mobile] = [code_logins.includes('email'), code_logins.includes('phone')];
  if (email && mobile) return undefined;
  const gap = email ? 'mobile' : mobile ? 'email' : 'all';
  return notice('warn', h('strong', t(`delivery.${gap}`)), h('p', t('delivery.remedy')));
}
