/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime, money, number } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page, Subject } from '../ui/layout.jsx';
import { Listing, StatusTabs } from '../ui/lists.jsx';
import { SALE_TONES, SaleBadge } from './parts.jsx';

const CreateLink = () => (
  <a class="button primary" href="/admin/sales/new">
    {t('sales.new')}
  </a>
);

/** @type {View} */
export async function salesView({ query, signal }) {
  const statuses = /** @type {Sale['status'][]} */ (Object.keys(SALE_TONES));
  const status = statuses.find((each) => each === query.get('status'));
  const archived = query.get('status') === 'archived';
  const sales = await loadList((cursor) =>
    api.get('/admin/sales', { query: { status, archived, cursor }, signal }),
  );
  return (
    <Page
      title={t('nav.sales')}
      actions={
        <>
          <a class="button" href="/admin/imports/sales">
            {t('sales.import')}
          </a>
          <CreateLink />
        </>
      }
    >
      <StatusTabs
        current={archived ? 'archived' : status}
        statuses={[
          ...statuses.map((each) => [each, t(`saleStatus.${each}`)]),
          ['archived', t('archive.archived')],
        ]}
      />
      <Listing
        list={sales}
        columns={[
          [
            t('column.product'),
            ({ id, product, mode }) => (
              <Subject
                href={`/admin/sales/${id}`}
                name={product.name}
                note={t(`mode.${mode}`)}
                pictured={product}
              />
            ),
          ],
          [t('column.status'), (sale) => <SaleBadge sale={sale} />],
          [t('sale.starts'), (sale) => dateTime(sale.starts_at)],
          [t('sale.ends'), (sale) => dateTime(sale.ends_at)],
          [t('column.price'), (sale) => money(sale.price, sale.currency), 'number'],
          [
            t('column.freeOfTotal'),
            (sale) => `${number(sale.available)} / ${number(sale.total_stock)}`,
            'number',
          ],
        ]}
        whenEmpty={
          status || archived ? (
            <Empty icon="bolt" title={t('noMatch')} />
          ) : (
            <Empty icon="bolt" title={t('sales.emptyTitle')} text={t('sales.emptyText')}>
              <CreateLink />
            </Empty>
          )
        }
      />
    </Page>
  );
}
