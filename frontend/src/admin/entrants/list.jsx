/** @import { Sale } from '#api' */
/** @import { View } from '#types' */
import { api, urlOf } from '../../lib/api.js';
import { number } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { go, withQuery } from '../../lib/router.js';
import { Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page } from '../ui/layout.jsx';
import { Listing, SearchBox, StatusTabs } from '../ui/lists.jsx';
import { columnsFor, rowsOf } from './columns.jsx';

const STATUSES = /** @type {const} */ (['waiting', 'won', 'lost']);

/** How many wait for each size, against its stock. @param {{ sale: Sale }} props */
const Counts = ({ sale }) => (
  <dl class="tiles">
    {sale.variants.map(({ id, name, waiters, total_stock }) => (
      <div class="card" key={id}>
        <dt>
          <bdi>{name || t('entrantStatus.waiting')}</bdi>
        </dt>
        <dd class="figures">
          {number(waiters)}{' '}
          <small class="hint">{t('entrants.waitFor', { count: total_stock })}</small>
        </dd>
      </div>
    ))}
  </dl>
);

/** @param {{ sale: Sale, chosen?: string }} props */
const VariantFilter = ({ sale, chosen = '' }) => (
  <select
    class="filter"
    aria-label={t('variant.name')}
    value={chosen}
    onChange={(event) => go(withQuery({ variant_id: event.currentTarget.value }))}
  >
    <option value="">{t('entrants.everyVariant')}</option>
    {sale.variants.map(({ id, name }) => (
      <option key={id} value={id}>
        {name}
      </option>
    ))}
  </select>
);

/** @type {View} */
export async function entrantsView({ id, query, signal }) {
  const filter = {
    variant_id: query.get('variant_id') ?? undefined,
    status: STATUSES.find((each) => each === query.get('status')),
    q: query.get('q') ?? undefined,
  };
  const [sale, entrants] = await Promise.all([
    api.get('/admin/sales/{id}', { id, signal }),
    loadList(async (cursor) => {
      const page = await api.get('/admin/sales/{id}/entrants', {
        id,
        query: { ...filter, cursor },
        signal,
      });
      return { ...page, items: rowsOf(page.items) };
    }),
  ]);
  return (
    <Page
      title={t('entrants.title')}
      back={[`/admin/sales/${id}`, sale.product.name]}
      note={t(sale.mode === 'first_come' ? 'entrants.byArrival' : 'entrants.noRanks')}
      actions={
        <>
          <a class="button" href={`/admin/sales/${id}/groups`}>
            {t('groups.open')}
          </a>
          <a class="button" href={urlOf('/admin/sales/{id}/entrants.csv', { id, query: filter })}>
            {t('orders.export')}
          </a>
        </>
      }
    >
      {sale.waiting_list && <Counts sale={sale} />}
      <div class="row">
        <SearchBox q={filter.q} label={t('accounts.search')} />
        {sale.variants.length > 1 && <VariantFilter sale={sale} chosen={filter.variant_id} />}
      </div>
      <StatusTabs
        current={filter.status}
        statuses={STATUSES.map((each) => [each, t(`entrantStatus.${each}`)])}
      />
      <Listing
        list={entrants}
        columns={columnsFor(sale)}
        whenEmpty={
          <Empty
            icon="user"
            title={t(Object.values(filter).some(Boolean) ? 'noMatch' : 'entrants.emptyTitle')}
          />
        }
      />
    </Page>
  );
}
