// Pieces that several of the storefront's views use.

/** @import { Sale } from '#api' */
import { h } from '../lib/dom.js';
import { money } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { badge } from '../ui/parts.js';
import { awaitsDraw } from './sale/phase.js';

/** A link to an account page that leads back to where the visitor set out from. @param {string} path */
export function andBack(path) {
  const here = location.pathname + location.search;
  const onTheWay = /^\/(sign-in|register|verify|reset|handoff)\b/.test(here);
  const next = onTheWay ? new URLSearchParams(location.search).get('next') : here;
  return next ? `${path}?${new URLSearchParams({ next })}` : path;
}

/** @param {Sale} sale */
export function price({ price, currency, product }, { withSaving = false } = {}) {
  const comparable = product.currency === currency && product.list_price > price;
  const percent =
    comparable && Math.floor(((product.list_price - price) * 100) / product.list_price);
  return h(
    'p.price',
    h('strong', money(price, currency)),
    comparable && h('s', h('span.unseen', t('sale.usually')), money(product.list_price, currency)),
    withSaving && !!percent && badge('hot', t('sale.saving', { percent })),
  );
}

/** A bar of the share that is left. @param {Sale} sale */
export function stockBar({ available, total_stock }) {
  const bar = h('div.track');
  bar.style.setProperty('--share', `${available && Math.max(2, (100 * available) / total_stock)}%`);
  return bar;
}

/** @param {Sale} sale @param {Sale['status']} status */
export function stockText(sale, status) {
  if (status === 'ended') return t('offer.ended');
  if (status === 'upcoming' || awaitsDraw(sale)) {
    return t('stock.units', { count: sale.total_stock });
  }
  return t(`stock.${sale.availability}`, { count: sale.available, total: sale.total_stock });
}
