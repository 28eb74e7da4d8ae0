/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page, Subject } from '../ui/layout.jsx';
import { Listing, SearchBox } from '../ui/lists.jsx';
import { AccountBadges } from './account.jsx';

/** @type {View} */
export async function accountsView({ query, signal }) {
  const q = query.get('q') ?? undefined;
  const accounts = await loadList((cursor) =>
    api.get('/admin/accounts', { query: { q, cursor }, signal }),
  );
  return (
    <Page title={t('nav.accounts')}>
      <SearchBox q={q} label={t('accounts.search')} />
      <Listing
        list={accounts}
        columns={[
          [
            t('account.title'),
            (it) => (
              <Subject
                href={`/admin/accounts/${it.id}`}
                name={it.nickname || it.id}
                note={it.login_display ?? it.external_id}
              />
            ),
          ],
          [t('column.status'), (it) => <AccountBadges account={it} />],
          [t('account.since'), (it) => dateTime(it.created_at)],
          [t('account.lastSignIn'), (it) => it.last_sign_in_at && dateTime(it.last_sign_in_at)],
          [t('account.level'), (it) => it.level, 'number'],
        ]}
        whenEmpty={<Empty icon="user" title={t('noMatch')} />}
      />
    </Page>
  );
}
