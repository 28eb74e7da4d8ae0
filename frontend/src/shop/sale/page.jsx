/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { takeLanded } from '../../lib/landing.js';
import { session } from '../../lib/session.js';
import { usePolled, useStore, useTask, useTicking } from '../../ui/hooks.js';
import { Notice } from '../../ui/parts.jsx';
import { BuyForm } from './buy-form.jsx';
import { DeliberateButton } from './deliberate.jsx';
import { DrawSection } from './draw.jsx';
import { Gallery } from './gallery.jsx';
import { Invitation, keepLinkedCode, useInvitation } from './invitation.jsx';
import { awaitsDraw, isInLobby, statusAt } from './phase.js';
import { Purchases } from './purchases.jsx';
import { Reminder } from './reminder.jsx';
import { allowance, claimsOf, isExcluded, mayTry, releasedOrders } from './standing.js';
import { Details, Heading, StatusCard } from './summary.jsx';
import { Trouble } from './trouble.jsx';
import { useFlow } from './use-flow.js';

/** @type {Record<Sale['status'], number>} */
const REFRESH_MS = { live: 2500, paused: 4000, upcoming: 10_000, draft: 10_000, ended: 120_000 };

/**
 * Once every unit is taken, the whole crowd is on the page and little changes, so it asks less often.
 * @param {Sale} sale
 */
function refreshPeriod(sale) {
  const status = statusAt(sale, now());
  const isSettled = sale.available === 0 && !awaitsDraw(sale);
  return REFRESH_MS[status === 'live' && isSettled ? 'upcoming' : status];
}

/** Everything on the page that depends on who is looking. @param {{ sale: Sale, status: Sale['status'] } & ReturnType<typeof useFlow>} props */
function Buying({ sale, status, flow, standing }) {
  const { ended: signedOut } = useStore(session);
  const invitation = useInvitation(sale, standing.refusal);
  // A new code answers the refusal that asked for one.
  const wasUninvited = Object(standing.refusal).problem?.reason === 'invitation_required';
  useTask(() => invitation.invited && wasUninvited && flow?.dismiss(), [invitation.invited]);
  const hasForm = status !== 'ended' && mayTry(standing) && !isExcluded(standing);
  const mayBuyMore =
    !isExcluded(standing) &&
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
      {hasForm && <Invitation sale={sale} invitation={invitation} />}
      {hasForm ? (
        <BuyForm sale={sale} standing={standing} flow={flow} invited={invitation.invited} />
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
  const { value: sale, stale, refresh } = usePolled(first, load, refreshPeriod);
  const status = useTicking(() => statusAt(sale, now()));
  const { flow, standing } = useFlow(sale);
  // A refusal or a verdict proves that the stock or the price on show is out of date.
  const made = standing.purchases.find(({ id }) => id === standing.made);
  const outcome = standing.refusal ?? (made && made.status !== 'queued' && made.id + made.status);
  useTask(() => outcome && refresh(), [outcome]);
  // So does an order of the buyer's own that has lapsed.
  const released = releasedOrders(standing);
  useTask(() => released && refresh(), [released]);
  // The lobby has a countdown and figures of its own.
  const { ended: signedOut } = useStore(session);
  const showsLobby =
    !signedOut &&
    standing.step !== 'looking' &&
    standing.purchases.some((it) => isInLobby(sale, it));

  return (
    <article class="sale">
      <Gallery product={sale.product} />
      <div class="stack">
        {!sale.published && <Notice tone="info">{t('sale.preview')}</Notice>}
        <Heading sale={sale} />
        {(stale || !showsLobby) && <StatusCard sale={sale} stale={stale} />}
        <Buying sale={sale} status={status} flow={flow} standing={standing} />
        {status === 'upcoming' && <Reminder sale={sale} />}
        <Details sale={sale} />
        {sale.mode !== 'first_come' && sale.published && (
          <DrawSection sale={sale} purchases={standing.purchases} />
        )}
      </div>
    </article>
  );
}

/** @type {View} */
export async function saleView({ id, query, signal }) {
  keepLinkedCode(id);
  const path = query.has('preview') ? '/admin/sales/{id}' : '/sales/{id}';
  const load = (/** @type {AbortSignal} */ signal) => api.get(path, { id, signal });
  const landed = query.has('preview') ? undefined : takeLanded(id, 'sale');
  const [first] = await Promise.all([landed ?? load(signal), clockIsSet]);
  return <SalePage first={first} load={load} />;
}
