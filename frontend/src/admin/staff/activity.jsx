/** @import { Activity } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { number } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { withQuery } from '../../lib/router.js';
import { Badge, Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page, shopTime } from '../ui/layout.jsx';
import { Listing } from '../ui/lists.jsx';

/** The section in which an operation's subject has its page. What was deleted has none. */
const SUBJECTS = /** @type {const} */ ([
  [/^delete/, undefined],
  [/^export|Sale$|Variant$|Invitations?$|^adjustStock$|^excludePurchases$/, 'sales'],
  [/Order(Address|Note)?$|^undoShipment$|^recordPayment$/, 'orders'],
  [/Product$/, 'products'],
  [/Account$|Colleague$|^changeRole$|^createResetLink$|^resetSecondFactor$/, 'accounts'],
]);

/** @param {{ entry: Activity }} props */
function What({ entry: { operation, subject, finished } }) {
  const section = subject && SUBJECTS.find(([pattern]) => pattern.test(operation))?.[1];
  const key = /** @type {'operation.editSale'} */ (`operation.${operation}`);
  return (
    <div>
      <a href={section && `/admin/${section}/${subject}`}>{t(key)}</a>{' '}
      {!finished && <Badge tone="warn">{t('activity.cutOff')}</Badge>}
    </div>
  );
}

/** @param {Activity} entry */
function whoOf({ actor, actor_name }) {
  const name = actor_name || t('activity.gone');
  return actor.startsWith('token:') ? t('activity.token', { name }) : name;
}

/** @type {View} */
export async function activityView({ query, signal }) {
  const actor = query.get('actor') ?? undefined;
  const entries = await loadList((cursor) =>
    api.get('/admin/activity', { query: { actor, cursor }, signal }),
  );
  return (
    <Page
      title={t('activity.title')}
      back={['/admin/staff', t('nav.staff')]}
      note={t('activity.text')}
      actions={
        actor && (
          <a class="button" href={withQuery({ actor: '' })}>
            {t('activity.everyone')}
          </a>
        )
      }
    >
      <Listing
        list={entries}
        columns={[
          [t('activity.what'), (it) => <What entry={it} />],
          [
            t('activity.who'),
            (it) => (
              <a href={withQuery({ actor: it.actor })}>
                <bdi>{whoOf(it)}</bdi>
              </a>
            ),
          ],
          [t('activity.when'), (it) => shopTime(it.at, { second: '2-digit' })],
          [t('activity.count'), (it) => it.count !== undefined && number(it.count), 'number'],
        ]}
        whenEmpty={<Empty icon="clock" title={t('activity.emptyTitle')} />}
      />
    </Page>
  );
}
