/** @import { LeftOut } from '#api' */
import { translate } from '../../lib/i18n.js';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

const MAX_NAMED_PER_REASON = 50;

/** @param {{ reason: string, orders: LeftOut[] }} props */
function Group({ reason, orders }) {
  const unnamed = orders.length - MAX_NAMED_PER_REASON;
  return (
    <div>
      <p>{translate(`reason.${reason}`) ?? reason}</p>
      <p class="numbers row small">
        {orders.slice(0, MAX_NAMED_PER_REASON).map(({ order_id, number }) => (
          // A tab of its own leaves this list open for the next one.
          <a href={`/admin/orders/${order_id}`} target="_blank" rel="noopener">
            #{number}
          </a>
        ))}
        {unnamed > 0 && t('batch.andMore', { count: unnamed })}
      </p>
    </div>
  );
}

/** The orders that a batch passed over, by reason. @param {{ orders: LeftOut[] }} props */
export const LeftOutOrders = ({ orders }) =>
  orders.length ? (
    <Notice tone="warn">
      <strong>{t('batch.leftOut', { count: orders.length })}</strong>
      {[...new Set(orders.map(({ reason }) => reason))].map((reason) => (
        <Group reason={reason} orders={orders.filter((order) => order.reason === reason)} />
      ))}
    </Notice>
  ) : null;
