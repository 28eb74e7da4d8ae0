// Entrants who may be one person.

/** @import { EntrantGroup, Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { loadList } from '../../lib/pages.js';
import { Paged } from '../../ui/paged.jsx';
import { Button, Card, Empty, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { columnsFor, rowsOf } from './columns.jsx';
import { askToExcludeGroup, canBeExcluded } from './exclude.jsx';

/** Each group may bring 200 rows. */
const GROUPS_PER_PAGE = 20;

/** @param {{ sale: Sale, group: EntrantGroup }} props */
const Group = ({ sale, group: { size, shared, entrants } }) => (
  <Card
    title={t('groups.size', { count: size })}
    controls={
      entrants.some(canBeExcluded) && (
        <Button kind="danger" action={() => askToExcludeGroup(sale, entrants)}>
          {t('groups.exclude')}
        </Button>
      )
    }
  >
    <ul>
      {shared.map(({ kind, value }) => (
        <li key={kind}>{t(`groups.shared.${kind}`, { value })}</li>
      ))}
    </ul>
    <Table rows={rowsOf(entrants)} columns={columnsFor(sale)} />
    {size > entrants.length && <p class="hint">{t('groups.cut', { count: entrants.length })}</p>}
  </Card>
);

/** @type {View} */
export async function groupsView({ id, signal }) {
  const [sale, groups] = await Promise.all([
    api.get('/admin/sales/{id}', { id, signal }),
    loadList((cursor) =>
      api.get('/admin/sales/{id}/entrant-groups', {
        id,
        query: { cursor, limit: GROUPS_PER_PAGE },
        signal,
      }),
    ),
  ]);
  return (
    <Page
      title={t('groups.title')}
      back={[`/admin/sales/${id}/entrants`, t('entrants.title')]}
      note={t('groups.text', { name: sale.product.name })}
    >
      <Notice tone="info">{t('groups.caution')}</Notice>
      <Paged list={groups}>
        {(items) => items.map((group) => <Group key={group.number} sale={sale} group={group} />)}
      </Paged>
      {groups.items.length === 0 && (
        <div class="card">
          <Empty icon="check" title={t('groups.emptyTitle')} text={t('groups.emptyText')} />
        </div>
      )}
    </Page>
  );
}
