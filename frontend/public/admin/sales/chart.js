/** @import { Tone } from '../../ui/parts.js' */
import { h } from '../../lib/dom.js';
import { number } from '../../lib/format.js';
import { svg } from '../../ui/icons.js';
import { t } from '../i18n.js';

/** @typedef {{ label: string, tone: Tone, values: number[] }} Series */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The next 1, 2 or 5 times a power of ten. @param {number} peak */
function ceilingOver(peak) {
  const power = 10 ** Math.floor(Math.log10(Math.max(peak, 1)));
  return power * ([1, 2, 5].find((step) => step * power >= peak) ?? 10);
}

/** Counts per second, with their totals as a legend. @param {string} title @param {Series[]} series @param {number} seconds */
export function chart(title, series, seconds) {
  const peak = Math.max(0, ...series.flatMap(({ values }) => values));
  const [top, width] = [ceilingOver(peak), seconds - 1];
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
    h('p.row.spread.hint', h('span.figures', number(top)), h('span', t('live.peak', { peak }))),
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
