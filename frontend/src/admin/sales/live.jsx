// A sale's figures, summed over all nodes.

/** @import { LiveView } from '#api' */
/** @import { Series } from './chart.jsx' */
import { money, number } from '../../lib/format.js';
import { t } from '../i18n.js';
import { Chart, sum } from './chart.jsx';

/** The commonest reasons get a line each, and the rest share one. */
const REASON_TONES = /** @type {const} */ (['hot', 'warn', 'info']);

/** @param {{ live: LiveView }} props */
export function Figures({
  live: { revenue, currency, free, held, paid, refunded, waiters, queued },
}) {
  const figures = /** @type {const} */ ([
    ['revenue', money(revenue, currency)],
    ['free', number(free)],
    ['held', number(held)],
    ['paid', number(paid - refunded)],
    ['waiters', number(waiters)],
    ['queued', queued === undefined ? '–' : number(queued)],
  ]);
  return (
    <dl class="tiles">
      {figures.map(([name, figure]) => (
        <div class="card">
          <dt>{t(`live.${name}`)}</dt>
          <dd class="figures">{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** @param {LiveView['series']} seconds @returns {Series[]} */
function refusalSeries(seconds) {
  /** @param {string[]} codes */
  const counts = (codes) =>
    seconds.map(({ refusals }) =>
      sum(refusals.filter(({ code }) => codes.includes(code)).map(({ count }) => count)),
    );
  const seen = new Set(seconds.flatMap(({ refusals }) => refusals.map(({ code }) => code)));
  const codes = [...seen].sort((a, b) => sum(counts([b])) - sum(counts([a])));
  const rest = codes.slice(REASON_TONES.length);
  /** @type {Series[]} */
  const series = REASON_TONES.flatMap((tone, place) => {
    const code = /** @type {'sold_out' | undefined} */ (codes[place]);
    return code ? { label: t(`refusal.${code}`), tone, values: counts([code]) } : [];
  });
  if (rest.length || !codes.length) {
    series.push({
      label: t(rest.length ? 'live.others' : 'live.refusalCount'),
      tone: 'plain',
      values: counts(rest),
    });
  }
  return series;
}

/** @param {{ live: LiveView }} props */
export function Charts({ live: { series } }) {
  return (
    <div class="charts">
      <Chart
        title={t('live.requests')}
        series={[
          {
            label: t('live.requestCount'),
            tone: 'info',
            values: series.map(({ requests }) => requests),
          },
        ]}
      />
      <Chart title={t('live.refusals')} series={refusalSeries(series)} />
      <Chart
        title={t('live.orders')}
        series={[
          { label: t('live.orderCount'), tone: 'good', values: series.map(({ orders }) => orders) },
        ]}
      />
    </div>
  );
}
