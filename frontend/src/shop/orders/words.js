// What is true of an order, in the same words wherever a buyer meets it.

/** @import { Order, OrderEvent } from '#api' */
/** @import { Tone } from '../../ui/parts.jsx' */
import { now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { ORDER_TONES } from '../../ui/order.jsx';

/** @param {Order} order */
export const isPayable = ({ status, pay_by }) => status === 'unpaid' && now() < Date.parse(pay_by);

/** A free order is paid from the start, and still needs an address. @param {Order} order */
export const awaitsAddress = (order) =>
  order.requires_shipping &&
  !order.address &&
  !order.address_hidden &&
  (isPayable(order) || order.status === 'paid');

/** @param {NonNullable<Order['refund_status']>} refund */
const returnedCharge = (refund) =>
  t('sentences', { first: t('next.returnedCharge'), second: t(`refundText.${refund}`) });

/** @param {Order & { history?: OrderEvent[] }} order @returns {{ tone: Tone, title: string, text: string }} */
export function describeOrder(order) {
  const { status, refund_status: refund, history = [] } = order;
  const usual = {
    tone: ORDER_TONES[status],
    title: t(`status.${status}`),
    text: t(`next.${status}`),
  };
  switch (status) {
    case 'unpaid':
      // A payment of the total that the order had with another address is returned.
      if (isPayable(order) && refund) return { ...usual, text: returnedCharge(refund) };
      if (isPayable(order)) return usual;
      return { tone: 'plain', title: t('status.overdue'), text: t('next.overdue') };
    case 'paid':
      if (!awaitsAddress(order)) return usual;
      return { tone: 'warn', title: t('status.needsAddress'), text: t('next.needsAddress') };
    case 'received':
      if (!history.some(({ action, automatic }) => action === 'received' && automatic))
        return usual;
      return { ...usual, text: t('next.receivedByTime') };
    case 'expired':
    case 'cancelled':
      // A payment can arrive after the order has lapsed, and is then returned.
      if (!refund)
        return {
          ...usual,
          text: t('sentences', { first: usual.text, second: t('next.notCharged') }),
        };
      return { ...usual, text: returnedCharge(refund) };
    case 'refunded':
      if (!refund && order.dispute_status === 'lost')
        return { ...usual, text: t('next.returnedByBank') };
      if (!refund) return { ...usual, title: t('status.cancelled') };
      return {
        tone: refund === 'failed' ? 'hot' : 'plain',
        title: t(`refundTitle.${refund}`),
        text: t(`refundText.${refund}`),
      };
    default:
      return usual;
  }
}
