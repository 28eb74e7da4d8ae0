/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime } from '../../lib/format.js';
import { badge, button, empty } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { applied, listing, page, subject } from '../ui/layout.js';

/** @type {View} */
export default async function view({ signal }) {
  /** @param {string} id */
  const resend = (id) =>
    applied(api.post('/admin/failed-webhooks/{id}/resend', { id }), t('webhooks.queued'));
  const resendAll = () => applied(api.post('/admin/failed-webhooks/resend'), t('webhooks.queued'));
  const nothing = empty('check', t('webhooks.emptyTitle'), t('webhooks.emptyText'));
  const list = await listing(
    (cursor) => api.get('/admin/failed-webhooks', { query: { cursor }, signal }),
    [
      [
        t('webhooks.event'),
        (it) => subject(`/admin/orders/${it.order_id}`, it.type, dateTime(it.timestamp)),
      ],
      [t('webhooks.error'), (it) => h('code', it.error)],
      [
        t('webhooks.next'),
        (it) =>
          it.next_attempt_at ? dateTime(it.next_attempt_at) : badge('hot', t('webhooks.givenUp')),
      ],
      [t('webhooks.attempts'), (it) => it.attempts, 'number'],
      [t('column.actions'), (it) => button(t('webhooks.resend'), () => resend(it.id)), 'controls'],
    ],
    nothing,
  );
  return page(
    {
      title: t('webhooks.title'),
      actions: !nothing.parentNode && button(t('webhooks.resendAll'), resendAll),
    },
    list,
  );
}
