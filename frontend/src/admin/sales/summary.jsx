// How a sale went: what sold in each size, what became of its orders, and how fast.

/** @import { Sale, SaleSummary, VariantSummary } from '#api' */
/** @import { Column } from '../ui/lists.jsx' */
import { api } from '../../lib/api.js';
import { money, number } from '../../lib/format.js';
import { locale } from '../../lib/i18n.js';
import { useLoaded, usePolled } from '../../ui/hooks.js';
import { Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Table } from '../ui/lists.jsx';
import { sum } from './chart.jsx';

/** A summary reads all of a sale's orders, so it is asked for far less often than the live figures. */
const POLL_MS = 20_000;
const COUNTS = /** @type {const} */ ([
  'total_stock',
  'paid',
  'shipped',
  'unpaid',
  'lapsed',
  'refunded',
]);

/** @param {number | undefined} seconds */
function timeTaken(seconds) {
  if (seconds === undefined) return undefined;
  const units = Object.entries({ day: 86400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => seconds >= 2 * size) ?? ['second', 1];
  return (seconds / size).toLocaleString(locale, {
    style: 'unit',
    unit,
    unitDisplay: 'long',
    maximumFractionDigits: 1,
  });
}

/** @param {VariantSummary[]} variants */
function totalOf(variants) {
  const sums = COUNTS.map((count) => [count, sum(variants.map((variant) => variant[count]))]);
  return /** @type {VariantSummary} */ ({
    id: 'total',
    name: t('summary.total'),
    ...Object.fromEntries(sums),
  });
}

/** @param {string} id @param {AbortSignal} signal */
const load = (id, signal) => api.get('/admin/sales/{id}/summary', { id, signal });

/** @param {{ sale: Sale, first: SaleSummary }} props */
function Summary({ sale, first }) {
  const { value: summary, stale } = usePolled(
    first,
    (signal) => load(sale.id, signal),
    () => POLL_MS,
  );
  const { variants, currency } = summary;
  if (!variants.some((it) => it.paid || it.unpaid || it.lapsed || it.refunded)) return null;
  /** @type {Column<VariantSummary>[]} */
  const counts = COUNTS.map((count) => [
    t(`summary.${count}`),
    (row) => number(row[count]),
    'number',
  ]);
  return (
    <Card title={t('summary.title')}>
      <p class="hint">{t('summary.text')}</p>
      {stale && <Notice tone="warn">{t('live.stale')}</Notice>}
      <Table
        rows={variants.length > 1 ? [...variants, totalOf(variants)] : variants}
        columns={[
          [t('variant.name'), ({ name }) => <strong>{name || sale.product.name}</strong>],
          ...counts,
        ]}
      />
      <Facts>
        <Fact name={t('summary.revenue')}>{money(summary.revenue, currency)}</Fact>
        <Fact name={t('summary.refundedAmount')}>{money(summary.refunded_amount, currency)}</Fact>
        <Fact name={t(sale.mode === 'draw' ? 'summary.soldOutAfterDraw' : 'summary.soldOut')}>
          {timeTaken(summary.sold_out_after_seconds)}
        </Fact>
        <Fact name={t('summary.timeToPay')}>{timeTaken(summary.median_seconds_to_pay)}</Fact>
      </Facts>
    </Card>
  );
}

/** Nothing, until the sale has an order. @param {{ sale: Sale }} props */
export function SummaryCard({ sale }) {
  const first = useLoaded((signal) => load(sale.id, signal), [sale.status, sale.total_stock]);
  return first ? <Summary sale={sale} first={first} /> : null;
}
