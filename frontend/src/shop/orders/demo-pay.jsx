/** @import { Order } from '#api' */
/** @import { View } from '#types' */
import { api, Refusal } from '../../lib/api.js';
import { clockIsSet } from '../../lib/clock.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { go, Redirect } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { usePolled, useTask, useTicking } from '../../ui/hooks.js';
import { toast } from '../../ui/messages.jsx';
import { Totals } from '../../ui/order.jsx';
import { Button } from '../../ui/parts.jsx';
import { nextUrl } from '../account/onward.js';
import { CardPage } from '../parts.jsx';
import { Deadline, HiddenAddress, OrderedItem } from './parts.jsx';
import { isPayable } from './words.js';

const REFRESH_MS = 5000;

/** @param {{ first: Order, returnUrl: string }} props */
function DemoPay({ first, returnUrl }) {
  const { id } = first;
  const href = `/orders/${id}`;
  const load = (/** @type {AbortSignal} */ signal) => api.get('/orders/{id}', { id, signal });
  const order = usePolled(first, load, () => REFRESH_MS).value;
  const payable = useTicking(() => isPayable(order));
  useTask(() => payable || go(href, { replace: true }), [payable]);

  /** @param {'pay' | 'decline'} outcome */
  async function settle(outcome) {
    await api.post('/orders/{id}/demo-payment', { id, body: { outcome } });
    if (outcome === 'decline') toast(t('demoPay.declined'));
    await go(outcome === 'pay' ? returnUrl : href, { replace: true });
  }
  return (
    <CardPage title={t('demoPay.title')} text={t('demoPay.text')}>
      <Deadline order={order} />
      <OrderedItem order={order} />
      <Totals order={order} />
      <HiddenAddress order={order} />
      {payable && (
        <div class="stack tight">
          <Button kind="primary large" action={() => settle('pay')}>
            {t('order.pay', { total: money(order.total, order.currency) })}
          </Button>
          <Button action={() => settle('decline')}>{t('demoPay.decline')}</Button>
          <a class="button bare" href={href}>
            {t('demoPay.back')}
          </a>
        </div>
      )}
    </CardPage>
  );
}

/** @type {View} */
export async function demoPayView({ id, query, signal }) {
  if (!(await shop).payment_methods.includes('demo')) throw new Refusal('not_found');
  const [order] = await Promise.all([api.get('/orders/{id}', { id, signal }), clockIsSet]);
  if (!isPayable(order)) throw new Redirect(`/orders/${id}`);
  return <DemoPay first={order} returnUrl={nextUrl(query, 'return_url', `/orders/${id}`)} />;
}
