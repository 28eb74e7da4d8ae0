/** @import { LiveView, Sale, Shop } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { duration, money, zonedTime } from '../../lib/format.js';
import { opensAt } from '../../lib/lobby.js';
import { shop } from '../../lib/session.js';
import { AccessFacts } from '../../ui/access.jsx';
import { usePolled } from '../../ui/hooks.js';
import { Badge, Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { feesOf, Rates, ShippingFact } from '../../ui/shipping.jsx';
import { t } from '../i18n.js';
import { Page, Split, Subject } from '../ui/layout.jsx';
import { RemovalCard, SaleActions } from './actions.jsx';
import { AuditCard } from './audit.jsx';
import { HistoryCard } from './history.jsx';
import { NoCodesNotice } from './invitations.jsx';
import { Charts, Figures } from './live.jsx';
import { NightNotice } from './night-notice.jsx';
import { DeliveryNotice, SaleBadge } from './parts.jsx';
import { StockCard } from './stock.jsx';
import { SummaryCard } from './summary.jsx';

const [LIVE_POLL_MS, IDLE_POLL_MS] = [1000, 4000];

/** @param {{ sale: Sale }} props */
const TermsCard = ({ sale: { product, ...sale } }) => (
  <Card
    title={t('sale.terms')}
    controls={
      sale.invitation_only && (
        <a class="button" href={`/admin/sales/${sale.id}/invitations`}>
          {t('invitations.title')}
        </a>
      )
    }
  >
    <Subject
      href={`/admin/products/${product.id}`}
      name={product.name}
      note={product.brand}
      pictured={product}
    />
    <Facts>
      <Fact name={t('terms.price')}>{money(sale.price, sale.currency)}</Fact>
      <ShippingFact sale={sale} />
      <Fact name={t('terms.mode')}>{t(`mode.${sale.mode}`)}</Fact>
      <Fact name={t('sale.lobbyOpens')}>
        {sale.mode === 'fair_start' && zonedTime(opensAt(sale))}
      </Fact>
      <Fact name={t('terms.drawAt')}>
        {sale.mode === 'draw' && sale.draw_at && zonedTime(sale.draw_at)}
      </Fact>
      <Fact name={t('terms.waitingList')}>{sale.waiting_list && t('terms.on')}</Fact>
      <Fact name={t('terms.limit')}>{sale.per_buyer_limit}</Fact>
      <Fact name={t('sale.payWithin')}>{duration(sale.payment_window_seconds)}</Fact>
      <Fact name={t('terms.challenge')}>{t(`policy.${sale.challenge_policy}`)}</Fact>
      <AccessFacts sale={sale} />
    </Facts>
    {sale.shipping_rates && (
      <>
        <h3>{t('shipping.title')}</h3>
        <Rates rates={sale.shipping_rates} currency={sale.currency} />
      </>
    )}
  </Card>
);

/** @param {string} id @param {AbortSignal} signal @returns {Promise<[Sale, LiveView]>} */
const load = (id, signal) =>
  Promise.all([
    api.get('/admin/sales/{id}', { id, signal }),
    api.get('/admin/sales/{id}/live', { id, signal }),
  ]);

/** @param {{ first: [Sale, LiveView], settings: Shop }} props */
function SalePage({ first, settings }) {
  const { value, stale } = usePolled(
    first,
    (signal) => load(first[0].id, signal),
    ([{ status }]) => (status === 'live' ? LIVE_POLL_MS : IDLE_POLL_MS),
  );
  const [sale, live] = value;
  const isOver = sale.status === 'ended';
  const hasTraffic = isOver ? live.series.some((it) => it.requests || it.orders) : sale.published;
  const cannotBePaid =
    !settings.payment_methods.length &&
    !sale.checkout_url &&
    sale.price + Math.max(...feesOf(sale)) > 0;
  return (
    <Page
      title={sale.product.name}
      back={['/admin/sales', t('nav.sales')]}
      tag={
        <>
          <SaleBadge sale={sale} />
          {sale.archived && <Badge tone="plain">{t('archive.archived')}</Badge>}
        </>
      }
      note={`${zonedTime(sale.starts_at)} – ${zonedTime(sale.ends_at)}`}
      actions={<SaleActions sale={sale} />}
    >
      {!isOver && sale.require_verified && <DeliveryNotice shop={settings} />}
      {!isOver && cannotBePaid && <Notice tone="warn">{t('sales.noPayment')}</Notice>}
      {!isOver && sale.invitation_only && <NoCodesNotice sale={sale} />}
      {!isOver && sale.mode === 'draw' && !sale.drawn_at && (
        <NightNotice
          drawAt={sale.draw_at}
          seconds={sale.offer_window_seconds}
          timeZone={settings.time_zone}
        />
      )}
      <div role="status">{stale && <Notice tone="warn">{t('live.stale')}</Notice>}</div>
      <Figures live={live} />
      {hasTraffic && <Charts live={live} />}
      <Split
        side={
          <>
            <AuditCard sale={first[0]} />
            <TermsCard sale={sale} />
            <RemovalCard sale={sale} />
          </>
        }
      >
        {isOver && <SummaryCard sale={sale} />}
        <StockCard sale={sale} />
        {!isOver && sale.published && <SummaryCard sale={sale} />}
        <HistoryCard sale={sale} />
      </Split>
    </Page>
  );
}

/** @type {View} */
export async function saleView({ id, signal }) {
  const [first, settings] = await Promise.all([load(id, signal), shop]);
  return <SalePage first={first} settings={settings} />;
}
