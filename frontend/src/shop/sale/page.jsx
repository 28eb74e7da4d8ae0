/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { session } from '../../lib/session.js';
import { usePolled, useStore, useTask, useTicking } from '../../ui/hooks.js';
import { Notice } from '../../ui/parts.jsx';
import { BuyForm } from './buy-form.jsx';
import { DeliberateButton } from './deliberate.jsx';
import { DrawSection } from './draw.jsx';
import { Gallery } from './gallery.jsx';
import { awaitsDraw, statusAt } from './phase.js';
import { Purchases } from './purchases.jsx';
import { Reminder } from './reminder.jsx';
import { allowance, claimsOf, isOpen, mayTry } from './standing.js';
import { Details, Heading, StatusCard } from './summary.jsx';
import { Trouble } from './trouble.jsx';
import { useFlow } from './use-flow.js';

/** @type {Record<Sale['status'], number>} */
const REFRESH_MS = { live: 2500, paused: 4000, upcoming: 10_000, draft: 10_000, ended: 120_000 };

/** Everything on the page that depends on who is looking. @param {{ sale: Sale, status: Sale['status'] } & ReturnType<typeof useFlow>} props */
function Buying({ sale, status, flow, standing }) {
  const { ended: signedOut } = useStore(session);
  const hasForm = status !== 'ended' && mayTry(standing);
  const mayBuyMore =
    status === 'live' &&
    !awaitsDraw(sale) &&
    allowance(standing, sale.per_buyer_limit) > 0 &&
    !standing.purchases.some((purchase) => purchase.status === 'queued');
  return (
    <>
      {signedOut
        ? claimsOf(standing).length > 0 && <Notice tone="warn">{t('standing.signedOut')}</Notice>
        : flow &&
          standing.step !== 'looking' && <Purchases sale={sale} standing={standing} flow={flow} />}
      {hasForm ? (
        <BuyForm sale={sale} standing={standing} flow={flow} />
      ) : (
        <Trouble standing={standing} />
      )}
      {!hasForm && mayBuyMore && flow && !signedOut && (
        <DeliberateButton action={flow.buyAgain}>{t('sale.buyMore')}</DeliberateButton>
      )}
    </>
  );
}

/** @param {{ first: Sale, load: (signal: AbortSignal) => Promise<Sale> }} props */
function SalePage({ first, load }) {
  const {
    value: sale,
    stale,
    refresh,
  } = usePolled(first, load, (it) => REFRESH_MS[statusAt(it, now())]);
  const status = useTicking(() => statusAt(sale, now()));
  const { flow, standing } = useFlow(sale);
  // A refusal or a verdict proves that the stock or the price on show is out of date.
  const made = standing.purchases.find(({ id }) => id === standing.made);
  const outcome = standing.refusal ?? (made && !isOpen(made) && made.id);
  useTask(() => outcome && refresh(), [outcome]);

  return (
    <article class="sale">
      <Gallery product={sale.product} />
      <div class="stack">
        {!sale.published && <Notice tone="info">{t('sale.preview')}</Notice>}
        <Heading sale={sale} />
        <StatusCard sale={sale} stale={stale} />
        <Buying sale={sale} status={status} flow={flow} standing={standing} />
        {status === 'upcoming' && <Reminder sale={sale} />}
        <Details sale={sale} />
        {sale.mode === 'draw' && sale.published && (
          <DrawSection sale={sale} purchases={standing.purchases} />
        )}
      </div>
    </article>
  );
}

/** @type {View} */
export async function saleView({ id, query, signal }) {
  const path = query.has('preview') ? '/admin/sales/{id}' : '/sales/{id}';
  const load = (/** @type {AbortSignal} */ signal) => api.get(path, { id, signal });
  const [first] = await Promise.all([load(signal), clockIsSet]);
  return <SalePage first={first} load={load} />;
}
