// Whether a sale's books add up.

/** @import { Sale } from '#api' */
/** @import { Child } from '#types' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { explain } from '../../lib/explain.js';
import { dateTime } from '../../lib/format.js';
import { useTask } from '../../ui/hooks.js';
import { Button, Card, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { waitersOf } from './parts.jsx';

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
