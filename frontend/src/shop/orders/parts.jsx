// What an order's page and the demo's pay page share.

/** @import { Order } from '#api' */
import { zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { orderedUnits } from '../../ui/order.jsx';
import { Notice, Picture } from '../../ui/parts.jsx';
import { ContactLinks } from '../footer.jsx';
import { Timer } from '../parts.jsx';
import { isPayable } from './words.js';

/** @param {{ order: Order }} props */
export const OrderedItem = ({ order }) => (
  <a class="item" href={`/sales/${order.sale_id}`}>
    <Picture src={order.image_url} kind="thumb" />
    <div class="stack">
      <h2 class="name">{order.product_name}</h2>
      <p class="small quiet">{orderedUnits(order)}</p>
    </div>
  </a>
);

/** Stands in for an address that the buyer may not see. @param {{ order: Order }} props */
export function HiddenAddress({ order }) {
  if (!order.address_hidden) return null;
  const payable = isPayable(order);
  return (
    <Notice tone={payable ? 'hot' : 'info'}>
      <strong>{t(payable ? 'hidden.beforePaying' : 'hidden.title')}</strong>
      <p>{t('hidden.why')}</p>
      <p>{t(payable || order.status === 'paid' ? 'hidden.change' : 'hidden.ask')}</p>
      <ContactLinks />
    </Notice>
  );
}

/** @param {{ order: Order }} props */
export const Deadline = ({ order: { pay_by } }) => (
  <Notice tone="warn">
    <strong>
      <Timer until={pay_by} words="order.timeLeft" />
    </strong>
    <p>{t('order.payBy', { time: zonedTime(pay_by) })}</p>
  </Notice>
);
