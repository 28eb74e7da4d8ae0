/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { fill, h, refill } from '../../lib/dom.js';
import { duration, money, number, zonedTime } from '../../lib/format.js';
import { redraw } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { poll } from '../../lib/wait.js';
import { button, card, facts, notice } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { page, panel, split, subject, table } from '../ui/layout.js';
import { askForAdjustment, saleActions } from './actions.js';
import { charts, tiles } from './live.js';
import { deliveryNotice, saleBadge } from './parts.js';
import { auditCard, historyCard } from './record.js';

const [LIVE_POLL_MS, IDLE_POLL_MS] = [1000, 4000];

/** @param {Sale} sale */
const stockTable = (sale) =>
  table(
    [
      [
        t('variant.name'),
        ({ name, sku }) =>
          h('div', h('strong', name || sale.product.name), sku && h('p.hint', sku)),
      ],
      [t('live.free'), ({ available }) => h('span.free', number(available)), 'number'],
      [t('stock.title'), ({ total_stock }) => number(total_stock), 'number'],
      [
        t('column.actions'),
        (variant) =>
          sale.status !== 'ended' &&
          button(t('stock.adjust'), () => askForAdjustment(sale, variant)),
        'controls',
      ],
    ],
    sale.variants,
  );

/** @param {Sale} sale */
const termsCard = ({ product, ...sale }) =>
  card(
    t('sale.terms'),
    subject(`/admin/products/${product.id}`, product.name, product.brand, product),
    facts([
      [t('terms.price'), money(sale.price, sale.currency)],
      [t('order.shipping'), sale.requires_shipping && money(sale.shipping_fee, sale.currency)],
      [t('terms.mode'), t(`mode.${sale.mode}`)],
      [t('terms.drawAt'), sale.draw_at && zonedTime(sale.draw_at)],
      [t('terms.waitingList'), sale.waiting_list && t('terms.on')],
      [t('terms.limit'), sale.per_buyer_limit],
      [t('sale.payWithin'), duration(sale.payment_window_seconds)],
      [t('terms.challenge'), t(`policy.${sale.challenge_policy}`)],
      [t('sale.minLevel'), sale.min_level || null],
      [t('sale.openTo'), sale.require_verified && t('sale.verifiedOnly')],
    ]),
  );

/** @type {View} */
export default async function view({ id, signal }) {
  const read = () =>
    Promise.all([
      api.get('/admin/sales/{id}', { id, signal }),
      api.get('/admin/sales/{id}/live', { id, signal }),
    ]);
  const [[sale, live], history, settings] = await Promise.all([
    read(),
    historyCard(id, signal),
    shop,
  ]);
  const [figures, graphs, stock, stale] = [
    h('dl.tiles'),
    h('div.charts'),
    h('div'),
    h('div', { role: 'status' }),
  ];
  graphs.hidden = sale.status === 'draft';

  /** @param {Sale} latest @param {typeof live} view */
  function draw(latest, view) {
    fill(figures, tiles(view));
    fill(graphs, charts(view));
    // The rows stay, so that a press on one of their buttons is not lost to a redraw.
    refill(
      stock,
      latest.variants.map(({ id, total_stock }) => [id, total_stock]),
      () => stockTable(latest),
    );
    stock.querySelectorAll('.free').forEach((cell, place) => {
      fill(cell, number(latest.variants[place]?.available ?? 0));
    });
  }
  draw(sale, live);
  poll(
    signal,
    () => (sale.status === 'live' ? LIVE_POLL_MS : IDLE_POLL_MS),
    async () => {
      const [latest, view] = await read().catch((error) => {
        refill(stale, true, () => notice('warn', t('live.stale')));
        throw error;
      });
      refill(stale, false, () => null);
      if (latest.status === sale.status) draw(latest, view);
      else await redraw();
    },
  );

  const cannotBePaid =
    !settings.payment_methods.length && !sale.checkout_url && sale.price + sale.shipping_fee > 0;
  return page(
    {
      title: sale.product.name,
      back: ['/admin/sales', t('nav.sales')],
      tag: saleBadge(sale),
      note: `${zonedTime(sale.starts_at)} – ${zonedTime(sale.ends_at)}`,
      actions: saleActions(sale),
    },
    sale.status !== 'ended' && [
      sale.require_verified && deliveryNotice(settings),
      cannotBePaid && notice('warn', t('sales.noPayment')),
    ],
    stale,
    figures,
    graphs,
    split(
      [
        panel(
          t('stock.title'),
          h('a.button', { href: `/admin/orders?sale_id=${id}` }, t('sales.orders')),
          stock,
        ),
        history,
      ],
      [auditCard(sale, signal), termsCard(sale)],
    ),
  );
}
