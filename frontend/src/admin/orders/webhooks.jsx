/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { Badge, Button, Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, Page, Subject } from '../ui/layout.jsx';
import { Listing } from '../ui/lists.jsx';

/** @param {string} id */
const resend = (id) =>
  applied(api.post('/admin/failed-webhooks/{id}/resend', { id }), t('webhooks.queued'));

const resendAll = () => applied(api.post('/admin/failed-webhooks/resend'), t('webhooks.queued'));

/** @type {View} */
export async function webhooksView({ signal }) {
  const failed = await loadList((cursor) =>
    api.get('/admin/failed-webhooks', { query: { cursor }, signal }),
  );
  return (
    <Page
      title={t('webhooks.title')}
      actions={
        failed.items.length > 0 && <Button action={resendAll}>{t('webhooks.resendAll')}</Button>
      }
    >
      <Listing
        list={failed}
        columns={[
          [
            t('webhooks.event'),
            (it) => (
              <Subject
                href={`/admin/orders/${it.order_id}`}
                name={it.type}
                note={dateTime(it.timestamp)}
              />
            ),
          ],
          [t('webhooks.error'), (it) => <code>{it.error}</code>],
          [
            t('webhooks.next'),
            (it) =>
              it.next_attempt_at ? (
                dateTime(it.next_attempt_at)
              ) : (
                <Badge tone="hot">{t('webhooks.givenUp')}</Badge>
              ),
          ],
          [t('webhooks.attempts'), (it) => it.attempts, 'number'],
          [
            t('column.actions'),
            (it) => <Button action={() => resend(it.id)}>{t('webhooks.resend')}</Button>,
            'controls',
          ],
        ]}
        whenEmpty={
          <Empty icon="check" title={t('webhooks.emptyTitle')} text={t('webhooks.emptyText')} />
        }
      />
    </Page>
  );
}
