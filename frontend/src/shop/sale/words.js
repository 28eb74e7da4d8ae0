// What is true of a purchase, in the same words wherever a buyer meets it.

/** @import { Order, Purchase, Sale } from '#api' */
/** @import { Tone } from '../../ui/parts.jsx' */
import { now } from '../../lib/clock.js';
import { zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { orderedUnits } from '../../ui/order.jsx';
import { describeOrder, isPayable } from '../orders/words.js';
import { awaitsDraw, isInLobby } from './phase.js';

/** @param {Sale} sale @param {Purchase} purchase */
export const unitsOf = ({ variants }, { variant_id, quantity }) =>
  orderedUnits({ variant_name: variants.find(({ id }) => id === variant_id)?.name, quantity });

/** @param {Sale} sale @param {Purchase} purchase @param {Order} [order] @returns {{ tone: Tone, title: string, text: string }} */
export function describePurchase(sale, purchase, order) {
  const { status, position, reason = 'sold_out' } = purchase;
  if (isInLobby(sale, purchase)) {
    return now() < Date.parse(sale.starts_at)
      ? { tone: 'good', title: t('lobby.in'), text: t('lobby.inText') }
      : { tone: 'info', title: t('lobby.shuffling'), text: t('lobby.shufflingText') };
  }
  const placeText = t(sale.mode === 'fair_start' ? 'lobby.placeText' : 'standing.placeText');
  /** @param {string} text */
  const afterDraw = (text) =>
    sale.mode === 'draw' && sale.drawn_at
      ? t('sentences', {
          first: t('standing.drawHeld', { time: zonedTime(sale.drawn_at) }),
          second: text,
        })
      : text;
  switch (status) {
    case 'queued':
      return { tone: 'info', title: t('standing.queued'), text: t('standing.queuedText') };
    case 'waiting':
      if (position && !awaitsDraw(sale)) {
        return {
          tone: 'info',
          title: t('standing.place', { position }),
          text: afterDraw(placeText),
        };
      }
      if (sale.mode !== 'draw' || !sale.draw_at)
        return { tone: 'info', title: t('standing.inLine'), text: placeText };
      return {
        tone: 'info',
        title: t('standing.entered'),
        text: t('standing.enteredText', { time: zonedTime(sale.draw_at) }),
      };
    case 'lost': {
      const text = t(`lost.${reason}`);
      return {
        tone: 'plain',
        title: t(reason === 'excluded' ? 'standing.excluded' : 'standing.lost'),
        text: reason === 'ended' ? afterDraw(text) : text,
      };
    }
    default:
      if (order && !isPayable(order)) return describeOrder(order);
      return {
        tone: 'good',
        title: t('standing.won'),
        text: order ? t('order.payBy', { time: zonedTime(order.pay_by) }) : '',
      };
  }
}
