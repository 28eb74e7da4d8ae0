// Tells a buyer where they stand, on the screen and aloud.

/** @import { Sale } from '#api' */
/** @import { Tone } from '../../ui/parts.js' */
/** @import { Standing } from './purchase.js' */
import { announce, fill, h } from '../../lib/dom.js';
import { shortTimeLeft, zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { button, notice } from '../../ui/parts.js';
import { awaitsDraw } from './phase.js';
import { hasUnits, isOpen } from './purchase.js';

/** @param {Sale} sale @param {Standing} standing @returns {[Tone, title: string, text: string] | undefined} */
function wordsFor(sale, standing) {
  const { purchase, order } = standing;
  switch (purchase?.status) {
    case 'queued':
      return ['info', t('standing.queued'), t('standing.queuedText')];
    case 'waiting':
      if (awaitsDraw(sale) || !purchase.position) {
        const time = zonedTime(sale.draw_at ?? sale.ends_at);
        return ['info', t('standing.entered'), t('standing.enteredText', { time })];
      }
      return [
        'info',
        t('standing.place', { position: purchase.position }),
        t('standing.placeText'),
      ];
    case 'lost':
      return ['plain', t('standing.lost'), t(`lost.${purchase.reason ?? 'sold_out'}`)];
    case 'won':
      if (!order) return ['good', t('standing.won'), ''];
      if (order.status === 'unpaid') {
        return ['good', t('standing.won'), t('order.payBy', { time: zonedTime(order.pay_by) })];
      }
      return [
        hasUnits(standing) ? 'good' : 'plain',
        t(`status.${order.status}`),
        t(`next.${order.status}`),
      ];
    default:
      return undefined;
  }
}

/** @param {() => unknown} leaveLine */
export function standingPanel(leaveLine) {
  const element = h('div', { tabIndex: -1 });
  const timer = h('span.figures', { role: 'timer' });
  let said = '';

  async function confirmLeaving() {
    const { ask } = await import('../../ui/dialog.js');
    const words = {
      title: t('line.leaveTitle'),
      text: t('line.leaveText'),
      confirm: t('line.leave'),
    };
    ask({ ...words, danger: true }, () => void leaveLine());
  }

  /** @param {Standing} standing */
  function action({ purchase, order }) {
    if (purchase?.status === 'waiting') return button(t('line.leave'), confirmLeaving);
    if (!purchase?.order_id) return undefined;
    const href = `/orders/${purchase.order_id}`;
    return order?.status === 'unpaid'
      ? h('a.button.primary.large', { href }, t('standing.checkOut'), timer)
      : h('a.button', { href }, t('standing.viewOrder'));
  }

  /** @param {Sale} sale @param {Standing} standing */
  function update(sale, standing) {
    if (standing.order) timer.textContent = shortTimeLeft(standing.order.pay_by);
    const words = wordsFor(sale, standing);
    const trouble = standing.retrying && isOpen(standing.purchase) && t('standing.retrying');
    const saying = [...(words?.slice(1) ?? []), trouble].filter(Boolean).join(' ');
    if (saying === said) return;
    said = saying;
    // The control that had the focus may be hidden now, or about to be replaced.
    const { activeElement } = document;
    const adrift = !activeElement?.getClientRects().length || element.contains(activeElement);
    if (!words) return fill(element);
    const [tone, title, text] = words;
    const panel = notice(
      tone,
      h('h2', title),
      h('p', text),
      trouble && h('p', trouble),
      action(standing),
    );
    panel.classList.add('standing');
    if (standing.purchase?.status === 'queued') panel.firstChild?.replaceWith(h('span.spinner'));
    fill(element, panel);
    announce(saying);
    if (adrift) element.focus();
  }

  return { element, update };
}
