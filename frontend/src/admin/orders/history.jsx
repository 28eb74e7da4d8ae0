/** @import { OrderEvent, OrderInFull } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { money } from '../../lib/format.js';
import { translate } from '../../lib/i18n.js';
import { decimalsOf } from '../../lib/money.js';
import { Fault, Form, TextArea } from '../../ui/form.jsx';
import { ORDER_TONES } from '../../ui/order.jsx';
import { Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, shopTime, TimelineEntry } from '../ui/layout.jsx';

/** An entry's note, in the reader's own language and zone. @param {OrderEvent} event @param {string} currency */
function noteOf({ action, note }, currency) {
  if (action === 'note') return <bdi class="lines">{note ?? t('orders.noteErased')}</bdi>;
  if (!note) return undefined;
  if (action === 'pay_by_changed') return t('orders.newPayBy', { time: shopTime(note) });
  if (action === 'partly_refunded')
    return money(Math.round(Number.parseFloat(note) * 10 ** decimalsOf(currency)), currency);
  return note;
}

/** @param {{ event: OrderEvent, currency: string }} props */
function Entry({ event, currency }) {
  const { action, actor, actor_name = translate(`method.${actor}`) } = event;
  const key = /** @type {'status.paid'} */ (
    `${action in ORDER_TONES ? 'status' : 'orderEvent'}.${action}`
  );
  return (
    <TimelineEntry event={{ ...event, actor_name }} what={t(key)} note={noteOf(event, currency)} />
  );
}

/** @param {{ id: string }} props */
function NoteForm({ id }) {
  // As the form's key, it gives an empty form after each note.
  const [added, setAdded] = useState(0);
  /** @param {Values} values */
  async function add(values) {
    const body = { text: values('text').trim() };
    if (!body.text) throw new Fault('text', t('field.required'));
    await applied(api.post('/admin/orders/{id}/notes', { id, body }));
    setAdded(added + 1);
  }
  return (
    <Form key={added} action={add} submit={t('orders.addNote')} kind="">
      <TextArea label={t('orderEvent.note')} name="text" rows={2} hint={t('orders.noteHint')} />
    </Form>
  );
}

/** @param {{ order: OrderInFull }} props */
export const History = ({ order: { id, history, currency } }) => (
  <Card title={t('history.title')}>
    <NoteForm id={id} />
    <ol class="timeline">
      {history.map((event) => <Entry event={event} currency={currency} />).reverse()}
    </ol>
  </Card>
);
