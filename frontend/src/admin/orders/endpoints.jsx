// The addresses to which the shop posts its events.

/** @import { EventType, WebhookEndpoint, WebhookTest } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field } from '../../ui/form.jsx';
import { Badge, Button, Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox } from '../ui/fields.jsx';
import { applied } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { showSecret } from '../ui/secret.jsx';

/** @type {EventType[]} */
const EVENT_TYPES = [
  'order.created',
  'order.paid',
  'order.shipped',
  'order.received',
  'order.completed',
  'order.expired',
  'order.cancelled',
  'order.refunded',
  'order.partly_refunded',
  'order.address_changed',
  'order.tracking_changed',
  'order.shipment_undone',
  'order.pay_by_changed',
  'order.dispute_changed',
  'sale.started',
  'sale.drawn',
  'sale.ended',
];

/** @param {{ endpoint?: WebhookEndpoint }} props */
function EndpointFields({ endpoint }) {
  const [wantsAll, setWantsAll] = useState(!endpoint?.event_types);
  return (
    <>
      <Field
        label={t('endpoints.url')}
        name="url"
        type="url"
        defaultValue={endpoint?.url}
        required
      />
      <Checkbox
        label={t('endpoints.every')}
        name="every"
        checked={wantsAll}
        onChange={(event) => setWantsAll(event.currentTarget.checked)}
        hint={t('endpoints.everyHint')}
      />
      <fieldset hidden={wantsAll}>
        <legend>{t('endpoints.events')}</legend>
        <div class="columns close">
          {EVENT_TYPES.map((type) => (
            <Checkbox
              label={type}
              name={type}
              defaultChecked={endpoint?.event_types?.includes(type)}
            />
          ))}
        </div>
      </fieldset>
    </>
  );
}

/** To the API, an empty list means every type. @param {Values} values */
function readEndpoint(values) {
  const event_types = values('every') ? [] : EVENT_TYPES.filter((type) => values(type));
  if (!values('every') && !event_types.length) throw new Fault('', t('tokens.needsScope'));
  return { url: values('url'), event_types };
}

export const addEndpoint = () =>
  ask({
    title: t('endpoints.add'),
    fields: <EndpointFields />,
    confirm: t('tokens.create'),
    async action(values) {
      const body = readEndpoint(values);
      const { secret = '' } = await api.post('/admin/webhook-endpoints', { body });
      await redraw();
      showSecret({
        title: t('endpoints.made'),
        text: t('endpoints.madeText'),
        label: t('endpoints.secret'),
        value: secret,
      });
    },
  });

/** @param {WebhookEndpoint} endpoint */
const edit = (endpoint) =>
  ask({
    title: t('endpoints.edit'),
    fields: <EndpointFields endpoint={endpoint} />,
    confirm: t('save'),
    action: (values) =>
      applied(
        api.patch('/admin/webhook-endpoints/{id}', { id: endpoint.id, body: readEndpoint(values) }),
      ),
  });

/** @param {WebhookEndpoint} endpoint */
const remove = ({ id, url }) =>
  ask({
    title: t('endpoints.removeTitle'),
    text: t('endpoints.removeText', { url }),
    confirm: t('remove'),
    danger: true,
    action: () => applied(api.delete('/admin/webhook-endpoints/{id}', { id })),
  });

/** @param {WebhookTest} test */
function verdictOf({ status, private_address }) {
  if (private_address) return t('field.private_address');
  if (!status) return t('endpoints.noAnswer');
  return t(status >= 200 && status < 300 ? 'endpoints.accepted' : 'endpoints.refused', { status });
}

/** @param {WebhookEndpoint} endpoint */
async function test({ id, url }) {
  const text = verdictOf(await api.post('/admin/webhook-endpoints/{id}/test', { id }));
  const fields = <code>{url}</code>;
  ask({ title: t('endpoints.tested'), text, fields, confirm: t('done'), dismiss: false });
}

/** @param {{ endpoints: WebhookEndpoint[] }} props */
export const Endpoints = ({ endpoints }) => (
  <div class="card flush long-names">
    {endpoints.length ? (
      <Table
        rows={endpoints}
        columns={[
          [t('endpoints.url'), (it) => <code>{it.url}</code>],
          [
            t('endpoints.events'),
            (it) => (
              <span class="badges">
                {(it.event_types ?? [t('endpoints.every')]).map((type) => (
                  <Badge tone="plain">{type}</Badge>
                ))}
              </span>
            ),
          ],
          [
            t('column.actions'),
            (it) => (
              <div class="buttons">
                <Button action={() => test(it)}>{t('endpoints.test')}</Button>
                <Button action={() => edit(it)}>{t('edit')}</Button>
                <Button kind="danger" action={() => remove(it)}>
                  {t('remove')}
                </Button>
              </div>
            ),
            'controls',
          ],
        ]}
      />
    ) : (
      <Empty icon="send" title={t('endpoints.emptyTitle')} />
    )}
  </div>
);
