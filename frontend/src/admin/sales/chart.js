/** @import { Tone } from '../../ui/parts.js' */
import { h } from '../../lib/dom.js';
import { number } from '../../lib/format.js';
import { svg } from '../../ui/icons.js';
import { t } from '../i18n.js';

/** @typedef {{ label: string, tone: Tone, values: number[] }} Series */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Counts per second, with their totals as a legend. @param {string} title @param {Series[]} series @param {number} seconds */
export function chart(title, series, seconds) {
  const peak = Math.max(0, ...series.flatMap(({ values }) => values));
  const [top, width] = [Math.max(peak, 1), seconds - 1];
  /** @param {Series} one */
  function plot({ tone, values }) {
    const line = `M${values.map((value, second) => `${second} ${top - value}`).join(' ')}`;
    return svg(
      'g',
      { 'data-tone': tone },
      svg('path', { class: 'area', d: `${line}V${top}H0z` }),
      svg('path', { class: 'line', d: line }),
    );
  }
  return h(
    'section.card.stack',
    h('h2', title),
    h('p.hint', t('live.peak', { peak })),
    svg(
      'svg',
      {
        class: 'chart',
        viewBox: `0 0 ${width} ${top}`,
        preserveAspectRatio: 'none',
        'aria-hidden': 'true',
      },
      svg('path', { class: 'grid', d: `M0 0H${width}M0 ${top / 2}H${width}` }),
      ...series.map(plot),
    ),
    h('p.row.spread.hint', h('span', t('live.ago', { seconds })), h('span', t('live.now'))),
    h(
      'ul.legend',
      series.map(({ label, tone, values }) =>
        h('li', { 'data-tone': tone }, label, h('b.figures', number(sum(values)))),
      ),
    ),
  );
}
