// What a sale page says about the sale, whoever is looking.

/** @import { Sale } from '#api' */
import { now } from '../../lib/clock.js';
import { fill, h, refill } from '../../lib/dom.js';
import { duration, money, timeLeft, twoDigits, zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { facts } from '../../ui/parts.js';
import { price, stockBar, stockText } from '../parts.js';
import { awaitsDraw, nextMoment, statusAt } from './phase.js';

/** @param {Sale} sale */
export const heading = (sale) => [
  sale.product.brand && h('p.eyebrow', sale.product.brand),
  h('h1', sale.product.name),
  sale.product.title && h('p.quiet', sale.product.title),
  price(sale, { withSaving: true }),
];

/** @param {string} instant */
function digits(instant) {
  const [days, ...clock] = timeLeft(instant);
  return [
    days > 0 && h('b.days', t('time.days', { days })),
    clock.map((part, place) => [place > 0 && ':', h('b', twoDigits(part))]),
  ];
}

/** The countdown, and how much is left. */
export function statusCard() {
  const [label, stock] = [h('strong'), h('div.stack.tight')];
  const timer = h('span.countdown.figures', { role: 'timer' });
  return {
    element: h('div.card.stack.sale-status', h('div.row.spread', label, timer), stock),
    /** @param {Sale} sale */
    update(sale) {
      const [status, moment] = [statusAt(sale, now()), nextMoment(sale, now())];
      label.textContent = moment ? t(`countdown.${moment.kind}`) : t('offer.ended');
      fill(timer, moment && digits(moment.at));
      const selling = (status === 'live' || status === 'paused') && !awaitsDraw(sale);
      const count = sale.variants.reduce((sum, { waiters }) => sum + waiters, 0);
      const crowd = count > 0 && t(awaitsDraw(sale) ? 'stock.entries' : 'stock.waiters', { count });
      const text = stockText(sale, status);
      refill(stock, [text, crowd, selling, !moment], () => [
        selling && stockBar(sale),
        moment && h('p.row.spread.small.quiet', h('span', text), crowd && h('span', crowd)),
      ]);
    },
  };
}

/** @param {Sale} sale */
export function details(sale) {
  const { description } = sale.product;
  const fee = sale.shipping_fee ? money(sale.shipping_fee, sale.currency) : t('free');
  const payWithin = sale.mode === 'draw' ? sale.offer_window_seconds : sale.payment_window_seconds;
  return [
    description && h('section.part.stack', h('h2', t('sale.about')), h('p.prose', description)),
    h(
      'section.part.stack',
      h('h2', t('sale.terms')),
      facts([
        [t('sale.starts'), zonedTime(sale.starts_at)],
        [t('sale.draw'), sale.draw_at && zonedTime(sale.draw_at)],
        [t('sale.ends'), zonedTime(sale.ends_at)],
        [t('sale.limit'), t('sale.perBuyer', { count: sale.per_buyer_limit })],
        [t('sale.payWithin'), duration(payWithin)],
        [t('order.shipping'), (sale.requires_shipping || sale.shipping_fee > 0) && fee],
        [t('sale.minLevel'), sale.min_level || null],
        [t('sale.openTo'), sale.require_verified && t('sale.verifiedOnly')],
      ]),
    ),
  ];
}
