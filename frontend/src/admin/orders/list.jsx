/** @import { Order } from '#api' */
/** @import { View } from '#types' */
import { api, urlOf } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { withQuery } from '../../lib/router.js';
import { ORDER_TONES, orderedUnits } from '../../ui/order.jsx';
import { Empty, Notice } from '../../ui/parts.jsx';
import { totalText } from '../../ui/shipping.jsx';
import { t } from '../i18n.js';
import { Page, Subject } from '../ui/layout.jsx';
import { Listing, SearchBox, StatusTabs } from '../ui/lists.jsx';
import { OrderBadges } from './order.jsx';

/** A filter that is in force, as a link that clears it. @param {{ name: string, label: string }} props */
const Narrowing = ({ name, label }) => (
  <a class="button" href={withQuery({ [name]: '' })} title={t('orders.clearFilter')}>
    <bdi>{label}</bdi> ×
  </a>
);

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
    filter.sale_id ? api.get('/admin/sales/{id}', { id: filter.sale_id, signal }) : undefined,
    api.get('/admin/orders', { query: { refund_status: 'failed', limit: 1 }, signal }),
    loadList((cursor) => api.get('/admin/orders', { query: { ...filter, cursor }, signal })),
  ]);
  const exportUrl = urlOf('/admin/orders.csv', { query: filter });
  return (
    <Page
      title={t('nav.orders')}
      actions={
        <a class="button" href={exportUrl}>
          {t('orders.export')}
        </a>
      }
    >
      {!filter.refund_status && failedRefunds.items.length > 0 && (
        <Notice tone="hot">
          <a href="/admin/orders?failed_refunds=1">{t('orders.refundsFailed')}</a>
        </Notice>
      )}
      <div class="row">
        <SearchBox q={filter.q} label={t('orders.search')} />
        {sale && <Narrowing name="sale_id" label={sale.product.name} />}
        {filter.refund_status && (
          <Narrowing name="failed_refunds" label={t('orderEvent.refund_failed')} />
        )}
      </div>
      <StatusTabs
        current={filter.status}
        statuses={statuses.map((each) => [each, t(`status.${each}`)])}
      />
      <Listing
        list={orders}
        columns={[
          [
            t('column.product'),
            (it) => (
              <Subject
                href={`/admin/orders/${it.id}`}
                name={it.product_name}
                note={joined([`#${it.number}`, orderedUnits(it)])}
                pictured={it}
              />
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
        ]}
        whenEmpty={
          <Empty
            icon="bag"
            title={t(Object.values(filter).some(Boolean) ? 'noMatch' : 'orders.emptyTitle')}
          />
        }
      />
    </Page>
  );
}
