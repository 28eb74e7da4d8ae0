// Pieces that several of the storefront's views use.

/** @import { Sale } from '#api' */
/** @import { Child } from '#types' */
import { now } from '../lib/clock.js';
import { money, shortTimeLeft } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { useTicking } from '../ui/hooks.js';
import { Badge } from '../ui/parts.jsx';
import { awaitsDraw, lobbyIsOpen } from './sale/phase.js';

/** A page that is one narrow card. @param {{ title: string, text: string, children?: Child }} props */
export const CardPage = ({ title, text, children }) => (
  <div class="narrow card stack loose">
    <div class="stack tight">
      <h1>{title}</h1>
      <p class="quiet">{text}</p>
    </div>
    {children}
  </div>
);

/** @param {{ until: string, words?: 'home.startsIn' | 'order.timeLeft' | 'pay.turnIn' }} props */
export function Timer({ until, words }) {
  const time = useTicking(() => shortTimeLeft(until));
  return (
    <span class="figures" role="timer">
      {words ? t(words, { time }) : time}
    </span>
  );
}

/** @param {{ sale: Sale, withSaving?: boolean }} props */
export function Price({ sale: { price, currency, product }, withSaving }) {
  const comparable = product.currency === currency && product.list_price > price;
  const percent =
    comparable && Math.floor(((product.list_price - price) * 100) / product.list_price);
  return (
    <p class="price">
      <strong>{money(price, currency)}</strong>
      {comparable && (
        <s>
          <span class="unseen">{t('sale.usually')}</span>
          {money(product.list_price, currency)}
        </s>
      )}
      {withSaving && !!percent && <Badge tone="accent">{t('sale.saving', { percent })}</Badge>}
    </p>
  );
}

/** A bar of the share that is left. @param {{ sale: Sale }} props */
export const StockBar = ({ sale: { available, total_stock } }) => (
  <div
    class="track"
    style={{ '--share': `${available && Math.max(2, (100 * available) / total_stock)}%` }}
  />
);

/** A first-come sale has none. @param {{ sale: Sale }} props */
export function ModeBadge({ sale }) {
  const isOpen = useTicking(() => lobbyIsOpen(sale, now()));
  if (isOpen) return <Badge tone="good">{t('sale.lobbyOpen')}</Badge>;
  if (sale.mode === 'first_come') return null;
  return <Badge tone="info">{t(sale.mode === 'draw' ? 'sale.draw' : 'sale.fairStart')}</Badge>;
}

/** How many are in the lobby, the draw or the line, if any are. @param {Sale} sale */
export function waitersText(sale) {
  const count = sale.variants.reduce((sum, { waiters }) => sum + waiters, 0);
  const entered = sale.mode === 'draw' ? 'stock.entries' : 'stock.inLobby';
  return count > 0 && t(awaitsDraw(sale) ? entered : 'stock.waiters', { count });
}

/** @param {Sale} sale @param {Sale['status']} status */
export function stockText(sale, status) {
  if (status === 'ended') return t('offer.ended');
  if (status === 'upcoming' || awaitsDraw(sale)) {
    return t('stock.units', { count: sale.total_stock });
  }
  return t(`stock.${sale.availability}`, { count: sale.available, total: sale.total_stock });
}
