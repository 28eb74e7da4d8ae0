/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { empty } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { listing, page, searchBox, subject } from '../ui/layout.js';
import { accountBadges } from './account.js';

/** @type {View} */
export default async function view({ query, signal }) {
  const q = query.get('q') ?? undefined;
  return page(
    { title: t('nav.accounts') },
    searchBox(query, t('accounts.search')),
    await listing(
      (cursor) => api.get('/admin/accounts', { query: { q, cursor }, signal }),
      [
        [
          t('account.title'),
          (it) =>
            subject(`/admin/accounts/${it.id}`, it.nickname || it.id, it.login ?? it.external_id),
        ],
        [t('column.status'), accountBadges],
        [t('account.since'), (it) => dateTime(it.created_at)],
        [t('account.lastSignIn'), (it) => it.last_sign_in_at && dateTime(it.last_sign_in_at)],
        [t('account.level'), (it) => it.level, 'number'],
      ],
      empty('user', t('noMatch')),
    ),
  );
}
