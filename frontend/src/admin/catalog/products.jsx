/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime, money } from '../../lib/format.js';
import { loadAll, loadList, MAX_PAGE } from '../../lib/pages.js';
import { Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page, Subject } from '../ui/layout.jsx';
import { Listing, SearchBox, StatusTabs } from '../ui/lists.jsx';

/** Every product that is not archived, for a list to choose from. */
export const allProducts = () =>
  loadAll((cursor) => api.get('/admin/products', { query: { limit: MAX_PAGE, cursor } }));

const CreateLink = () => (
  <a class="button primary" href="/admin/products/new">
    {t('products.new')}
  </a>
);

export const NoProducts = () => (
  <Empty icon="box" title={t('products.emptyTitle')} text={t('products.emptyText')}>
    <CreateLink />
  </Empty>
);

/** @type {View} */
export async function productsView({ query, signal }) {
  const q = query.get('q') ?? undefined;
  const archived = query.get('status') === 'archived';
  const products = await loadList((cursor) =>
    api.get('/admin/products', { query: { q, archived, cursor }, signal }),
  );
  return (
    <Page title={t('nav.products')} actions={<CreateLink />}>
      <StatusTabs
        current={archived ? 'archived' : ''}
        statuses={[['archived', t('archive.archived')]]}
      />
      <SearchBox q={q} label={t('products.search')} />
      <Listing
        list={products}
        columns={[
          [
            t('column.product'),
            (it) => (
              <Subject
                href={`/admin/products/${it.id}`}
                name={it.name}
                note={it.title}
                pictured={it}
              />
            ),
          ],
          [t('products.brand'), (it) => it.brand],
          [t('column.created'), (it) => dateTime(it.created_at)],
          [t('products.listPrice'), (it) => money(it.list_price, it.currency), 'number'],
        ]}
        whenEmpty={q || archived ? <Empty icon="box" title={t('noMatch')} /> : <NoProducts />}
      />
    </Page>
  );
}
