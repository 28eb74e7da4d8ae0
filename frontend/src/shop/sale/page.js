/** @import { Account, Sale } from '#api' */
/** @import { View } from '#types' */
/** @import { Standing } from './purchase.js' */
import { api, persist, refused } from '../../lib/api.js';
import { clockIsSet, everySecond, now } from '../../lib/clock.js';
import { fill, h, refill } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { setSignedIn, signedIn } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';
import { onWake, poll, sleep } from '../../lib/wait.js';
import { notice, picture } from '../../ui/parts.js';
import { buyForm } from './buy-form.js';
import { awaitsDraw, statusAt } from './phase.js';
import { purchaseFlow } from './purchase.js';
import { standingPanel } from './standing.js';
import { details, heading, statusCard } from './summary.js';

/** @type {Record<Sale['status'], number>} */
const REFRESH_MS = { live: 2500, paused: 4000, upcoming: 10_000, draft: 10_000, ended: 120_000 };

/** @type {View} */
export default async function view({ id, query, signal }) {
  const load = () =>
    api.get(query.has('preview') ? '/admin/sales/{id}' : '/sales/{id}', { id, signal });
  let [sale] = await Promise.all([persist(load, { signal, tries: 4 }), clockIsSet]);
  /** @type {Account | undefined} */
  let account;
  /** @type {Standing} */
  let standing = { step: 'looking' };

  const passKey = () => `pass:${account?.id}:${id}`;
  const flow = purchaseFlow({
    saleId: id,
    api,
    now,
    signal,
    pause: sleep,
    drawIsAhead: () => awaitsDraw(sale) && sale.status !== 'ended',
    storedPass: { get: () => storage.get(passKey()), set: (pass) => storage.set(passKey(), pass) },
    onChange(next) {
      const turnedAway = next.refusal !== standing.refusal || next.purchase?.status === 'lost';
      standing = next;
      if (refused(next.refusal, 'unauthenticated')) {
        account = undefined;
        setSignedIn();
      }
      // What the page shows has just been proved stale. If this read fails, the poll makes up for it.
      if (turnedAway && next.step === 'known') refresh().catch(() => {});
      draw();
    },
  });
  const findPurchase = () => account && sale.published && flow.refresh();

  const [top, bottom, extras] = [h('div.stack.tight'), h('div.stack.loose'), h('div.stack')];
  const status = statusCard();
  const panel = standingPanel(flow.leaveLine);
  const buying = buyForm({ id, variant: query.get('variant'), signal, buy: flow.buy });

  function draw() {
    const { available, availability, variants, total_stock, ...terms } = sale;
    refill(top, terms, () => heading(sale));
    refill(bottom, terms, () => details(sale));
    status.update(sale);
    buying.update(sale, account, standing);
    panel.update(sale, standing);
    const phase = statusAt(sale, now());
    const isDraw = sale.mode === 'draw' && sale.published;
    refill(
      extras,
      [phase === 'upcoming', sale.drawn_at, account?.id, standing.purchase?.id],
      () => [
        phase === 'upcoming' && later(import('./reminder.js'), (it) => it.reminder(sale, account)),
        isDraw && later(import('./draw.js'), (it) => it.drawCard(sale, standing.purchase, signal)),
      ],
    );
  }

  async function refresh() {
    const { drawn_at, status } = sale;
    sale = await load();
    draw();
    const lineMoved = sale.drawn_at !== drawn_at || sale.status !== status;
    if (lineMoved && standing.purchase?.status === 'waiting') findPurchase();
  }

  everySecond(signal, draw);
  poll(signal, () => REFRESH_MS[statusAt(sale, now())], refresh);
  onWake(signal, findPurchase);
  // Another tab has had the answer to its pass.
  addEventListener(
    'storage',
    ({ key, newValue }) => key === passKey() && !newValue && findPurchase(),
    { signal },
  );
  signedIn().then((who) => {
    account = who;
    if (!findPurchase()) standing = { step: 'known' };
    draw();
  });

  return h(
    'article.sale',
    picture(sale.product.image_url),
    h(
      'div.stack',
      !sale.published && notice('info', t('sale.preview')),
      top,
      status.element,
      panel.element,
      buying.element,
      extras,
      bottom,
    ),
  );
}

/**
 * A part that few visits need, which fills its place once its code and data have come. The sale
 * can be bought without it.
 * @template Module
 * @param {Promise<Module>} module @param {(module: Module) => Promise<Node | false>} draw
 */
function later(module, draw) {
  const place = h('div');
  module.then(draw).then(
    (part) => fill(place, part),
    (error) => error.name === 'AbortError' || reportError(error),
  );
  return place;
}
