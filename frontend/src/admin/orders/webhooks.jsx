/** @import { FailedWebhook } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { Badge, Button, Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { applied, Page, Subject } from '../ui/layout.jsx';
import { Listing } from '../ui/lists.jsx';
import { addEndpoint, Endpoints } from './endpoints.jsx';

/** @param {string} id */
const resend = (id) =>
  applied(api.post('/admin/failed-webhooks/{id}/resend', { id }), t('webhooks.queued'));

const resendAll = () => applied(api.post('/admin/failed-webhooks/resend'), t('webhooks.queued'));

/** @type {View} */
export async function webhooksView({ signal }) {
  const [endpoints, failed] = await Promise.all([
    may('owner') ? api.get('/admin/webhook-endpoints', { signal }) : undefined,
    loadList((cursor) => api.get('/admin/failed-webhooks', { query: { cursor }, signal })),
  ]);
  /** @param {FailedWebhook} webhook */
  const receiverOf = ({ endpoint_id }) =>
    endpoints?.items.find(({ id }) => id === endpoint_id)?.url;
  return (
    <Page
      title={t('nav.webhooks')}
      note={t(endpoints ? 'endpoints.text' : 'endpoints.ownerOnly')}
      actions={
        endpoints && (
          <Button kind="primary" action={addEndpoint}>
            {t('endpoints.add')}
          </Button>
        )
      }
    >
      {endpoints && <Endpoints endpoints={endpoints.items} />}
      <div class="row spread">
        <h2>{t('webhooks.title')}</h2>
        {failed.items.length > 0 && <Button action={resendAll}>{t('webhooks.resendAll')}</Button>}
      </div>
      <Listing
        list={failed}
        columns={[
          [
            t('webhooks.event'),
            (it) => (
              <Subject
                href={it.order_id ? `/admin/orders/${it.order_id}` : `/admin/sales/${it.sale_id}`}
                name={it.type}
                note={joined([dateTime(it.timestamp), receiverOf(it)])}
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
