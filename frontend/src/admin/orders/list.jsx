/** @import { Order } from '#api' */
/** @import { View } from '#types' */
/** @import { Column } from '../ui/lists.jsx' */
/** @import { Filter } from './selection.js' */
import { api, urlOf } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { withQuery } from '../../lib/router.js';
import { countryName } from '../../ui/countries.jsx';
import { ORDER_TONES, orderedUnits } from '../../ui/order.jsx';
import { Paged } from '../../ui/paged.jsx';
import { Empty, Notice } from '../../ui/parts.jsx';
import { totalText } from '../../ui/shipping.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { Page, Subject } from '../ui/layout.jsx';
import { SearchBox, StatusTabs, Table } from '../ui/lists.jsx';
import { OrderBadges } from './badges.jsx';
import { visitList } from './selection.js';
import { SelectionBar, Tick } from './selection-bar.jsx';

/** A filter that is in force, as a link that clears it. @param {{ name: string, label: string }} props */
const Narrowing = ({ name, label }) => (
  <a class="button" href={withQuery({ [name]: '' })} title={t('orders.clearFilter')}>
    <bdi>{label}</bdi> ×
  </a>
);

const closeMenu = () => document.querySelector('.menu')?.removeAttribute('open');

/** @param {{ filter: Filter }} props */
const Exports = ({ filter }) => (
  <>
    <a class="button" href={urlOf('/admin/orders.xlsx', { query: filter })} download>
      {t('orders.exportWorkbook')}
    </a>
    <details class="menu">
      <summary class="button">{t('orders.otherFormats')}</summary>
      <div class="card stack tight">
        <a href={urlOf('/admin/orders.csv', { query: filter })} download onClick={closeMenu}>
          {t('orders.export')}
        </a>
        <a
          href={urlOf('/admin/orders.csv', { query: { ...filter, plain: true } })}
          download
          onClick={closeMenu}
        >
          {t('orders.exportPlain')}
        </a>
        <p class="hint">{t('orders.exportPlainHint')}</p>
      </div>
    </details>
  </>
);

/** @type {Column<Order>[]} */
const COLUMNS = [
  [
    t('orders.order'),
    (it) => (
      <div class="selectable">
        <Tick order={it} />
        <Subject
          href={`/admin/orders/${it.id}`}
          name={it.product_name}
          note={joined([`#${it.number}`, orderedUnits(it)])}
          pictured={it}
        />
      </div>
    ),
  ],
  [
    t('orders.recipient'),
    ({ address }) =>
      address && (
        <div>
          <bdi>{address.name}</bdi>
          <p class="hint">{joined([address.city, countryName(address.country)])}</p>
        </div>
      ),
  ],
  [
    t('orders.buyer'),
    (it) => (
      <div>
        <bdi>{it.buyer_nickname}</bdi>
        <p class="hint">{it.buyer_login_display ?? it.buyer_external_id}</p>
      </div>
    ),
  ],
  [t('column.status'), (it) => <OrderBadges order={it} />],
  [t('order.placed'), (it) => dateTime(it.created_at)],
  [t('order.total'), totalText, 'number'],
];

/** @type {View} */
export async function ordersView({ query, signal }) {
  const statuses = /** @type {Order['status'][]} */ (Object.keys(ORDER_TONES));
  const filter = {
    sale_id: query.get('sale_id') ?? undefined,
    status: statuses.find((each) => each === query.get('status')),
    refund_status: query.has('failed_refunds') ? /** @type {const} */ ('failed') : undefined,
    q: query.get('q') ?? undefined,
  };
  const [sale, failedRefunds, orders] = await Promise.all([
    filter.sale_id && may('sales')
      ? api.get('/admin/sales/{id}', { id: filter.sale_id, signal })
      : undefined,
    api.get('/admin/orders', { query: { refund_status: 'failed', limit: 1 }, signal }),
    loadList((cursor) => api.get('/admin/orders', { query: { ...filter, cursor }, signal })),
  ]);
  const saleName = sale?.product.name ?? orders.items[0]?.product_name ?? t('orders.oneSale');
  visitList(location.pathname + location.search, orders);
  return (
    <Page
      title={t('nav.orders')}
      actions={
        <>
          <a class="button" href="/admin/imports/shipments">
            {t('shipments.title')}
          </a>
          <Exports filter={filter} />
        </>
      }
    >
      {may('orders') && !filter.refund_status && failedRefunds.items.length > 0 && (
        <Notice tone="hot">
          <a href="/admin/orders?failed_refunds=1">{t('orders.refundsFailed')}</a>
        </Notice>
      )}
      <div class="row">
        <SearchBox q={filter.q} label={t('orders.search')} />
        {filter.sale_id && <Narrowing name="sale_id" label={saleName} />}
        {filter.refund_status && (
          <Narrowing name="failed_refunds" label={t('orderEvent.refund_failed')} />
        )}
      </div>
      <StatusTabs
        current={filter.status}
        statuses={statuses.map((each) => [each, t(`status.${each}`)])}
      />
      {orders.items.length ? (
        <Paged list={orders}>
          {(rows, hasMore) => (
            <>
              <SelectionBar rows={rows} hasMore={hasMore} filter={filter} />
              <div class="card flush long-names">
                <Table rows={rows} columns={COLUMNS} />
              </div>
            </>
          )}
        </Paged>
      ) : (
        <div class="card flush">
          <Empty
            icon="bag"
            title={t(Object.values(filter).some(Boolean) ? 'noMatch' : 'orders.emptyTitle')}
          />
        </div>
      )}
    </Page>
  );
}
