// What has happened to a sale, and whether its books add up.

/** @import { Sale, SaleEvent } from '#api' */
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { fill, h } from '../../lib/dom.js';
import { dateTime } from '../../lib/format.js';
import { paged } from '../../ui/paged.js';
import { button, card, explain, notice } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { actorOf, panel, timelineEntry } from '../ui/layout.js';

const HISTORY_PAGE = 8;
/** An audit reads the whole sale, so a larger one waits to be asked. */
const MAX_STOCK_AUDITED_UNASKED = 10_000;

/** @param {Sale} sale @param {AbortSignal} signal */
export function auditCard({ id, total_stock, variants }, signal) {
  const result = h('div', { role: 'status' }, h('p.quiet', t('audit.text')));
  async function run() {
    try {
      const { ok, violations } = await api.get('/admin/sales/{id}/audit', { id, signal });
      const lines = violations.map(({ rule, detail }) => h('p', h('code', rule), ' ', detail));
      const when = h('p.hint', dateTime(now(), { second: '2-digit' }));
      fill(
        result,
        notice(ok ? 'good' : 'hot', h('strong', t(ok ? 'audit.ok' : 'audit.broken')), lines, when),
      );
    } catch (error) {
      if (!signal.aborted) fill(result, notice('warn', explain(error)));
    }
  }
  const start = button(t('audit.run'), run);
  const size = variants.reduce((sum, { waiters }) => sum + waiters, total_stock);
  if (size <= MAX_STOCK_AUDITED_UNASKED) start.click();
  return panel(t('audit.title'), start, result);
}

/** @param {SaleEvent} event */
function noteOf({ action, changes }) {
  const asked = Object(changes);
  if (action === 'stock_adjusted')
    return asked.delta.toLocaleString('en', { signDisplay: 'always' });
  return (
    action === 'edited' &&
    h(
      'code',
      Object.entries(asked)
        .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
        .join(', '),
    )
  );
}

/** @param {string} id @param {AbortSignal} signal */
export async function historyCard(id, signal) {
  const list = h('ol.timeline');
  const more = await paged(
    list,
    (cursor) =>
      api.get('/admin/sales/{id}/history', { id, query: { cursor, limit: HISTORY_PAGE }, signal }),
    (event) => {
      const published = event.action === 'edited' && Object(event.changes).published;
      const action = /** @type {'created'} */ (published ? 'published' : event.action);
      return timelineEntry({
        at: event.at,
        what: t(`saleEvent.${action}`),
        who: actorOf(event),
        note: !published && noteOf(event),
      });
    },
  );
  return card(t('history.title'), list, more);
}
