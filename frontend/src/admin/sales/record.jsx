// What has happened to a sale, and whether its books add up.

/** @import { Sale, SaleEvent } from '#api' */
/** @import { Child } from '#types' */
/** @import { List } from '../../lib/pages.js' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { explain } from '../../lib/explain.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { useTask } from '../../ui/hooks.js';
import { Paged } from '../../ui/paged.jsx';
import { Button, Card, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { TimelineEntry } from '../ui/layout.jsx';
import { waitersOf } from './parts.jsx';

const HISTORY_PAGE = 8;
/** An audit reads the whole sale, so a larger one waits to be asked. */
const MAX_STOCK_AUDITED_UNASKED = 10_000;

/** @param {string} id @returns {Promise<Child>} */
async function audit(id) {
  try {
    const { ok, violations } = await api.get('/admin/sales/{id}/audit', { id });
    return (
      <Notice tone={ok ? 'good' : 'hot'}>
        <strong>{t(ok ? 'audit.ok' : 'audit.broken')}</strong>
        {violations.map(({ rule, detail }) => (
          <p>
            <code>{rule}</code> {detail}
          </p>
        ))}
        <p class="hint">{dateTime(now(), { second: '2-digit' })}</p>
      </Notice>
    );
  } catch (error) {
    return <Notice tone="warn">{explain(error)}</Notice>;
  }
}

/** @param {{ sale: Sale }} props */
export function AuditCard({ sale }) {
  const [result, setResult] = useState(/** @type {Child} */ (null));
  const run = () => audit(sale.id).then(setResult);
  useTask(() => sale.total_stock + waitersOf(sale) <= MAX_STOCK_AUDITED_UNASKED && run(), [sale]);
  return (
    <Card title={t('audit.title')} controls={<Button action={run}>{t('audit.run')}</Button>}>
      <div role="status">{result ?? <p class="quiet">{t('audit.text')}</p>}</div>
    </Card>
  );
}

/** @param {SaleEvent} event */
function noteOf({ action, changes }) {
  const asked = Object(changes);
  if (action === 'stock_adjusted')
    return asked.delta.toLocaleString('en', { signDisplay: 'always' });
  if (action === 'excluded') return t('groups.size', { count: asked.purchases });
  const edits = Object.entries(asked).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return action === 'edited' && <code>{edits.join(', ')}</code>;
}

/** @param {{ event: SaleEvent }} props */
function HistoryEntry({ event }) {
  const published = event.action === 'edited' && Object(event.changes).published;
  const action = /** @type {'created'} */ (published ? 'published' : event.action);
  return (
    <TimelineEntry
      event={event}
      what={t(`saleEvent.${action}`)}
      note={!published && noteOf(event)}
    />
  );
}

/** @param {string} id */
export const loadHistory = (id) =>
  loadList((cursor) =>
    api.get('/admin/sales/{id}/history', { id, query: { cursor, limit: HISTORY_PAGE } }),
  );

/** @param {{ history: List<SaleEvent> }} props */
export const HistoryCard = ({ history }) => (
  <Card title={t('history.title')}>
    <Paged list={history}>
      {(events) => (
        <ol class="timeline">
          {events.map((event) => (
            <HistoryEntry event={event} />
          ))}
        </ol>
      )}
    </Paged>
  </Card>
);
