/** @import { Tone } from '../../ui/parts.jsx' */
import { number } from '../../lib/format.js';
import { t } from '../i18n.js';

/** @typedef {{ label: string, tone: Tone, values: number[] }} Series */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Counts per second, with their sums over the seconds on show as a legend. @param {{ title: string, series: Series[] }} props */
export function Chart({ title, series }) {
  const seconds = series[0]?.values.length ?? 0;
  const peak = Math.max(0, ...series.flatMap(({ values }) => values));
  const [top, width] = [Math.max(peak, 1), seconds - 1];
  /** @param {Series} one */
  function plot({ tone, values }) {
    const line = `M${values.map((value, second) => `${second} ${top - value}`).join(' ')}`;
    return (
      <g data-tone={tone}>
        <path class="area" d={`${line}V${top}H0z`} />
        <path class="line" d={line} />
      </g>
    );
  }
  return (
    <section class="card stack">
      <h2>{title}</h2>
      <p class="hint">{t('live.peak', { peak })}</p>
      <svg
        class="chart"
        viewBox={`0 0 ${width} ${top}`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        <path class="grid" d={`M0 0H${width}M0 ${top / 2}H${width}`} />
        {series.map(plot)}
      </svg>
      <p class="row spread hint">
        <span>{t('live.ago', { seconds })}</span>
        <span>{t('live.now')}</span>
      </p>
      <p class="hint">{t('live.window', { seconds })}</p>
      <ul class="legend">
        {series.map(({ label, tone, values }) => (
          <li data-tone={tone}>
            {label}
            <b class="figures">{number(sum(values))}</b>
          </li>
        ))}
      </ul>
    </section>
  );
}
