/** @import { View } from '#types' */
import { api, Refusal } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { go, Redirect } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { totals } from '../../ui/order.js';
import { button, toast } from '../../ui/parts.js';
import { doorway, nextUrl } from '../account/parts.js';
import { orderedItem } from './order.js';

/** @type {View} */
export default async function view({ id, query, signal }) {
  if (!(await shop).payment_methods.includes('demo')) throw new Refusal('not_found');
  const order = await api.get('/orders/{id}', { id, signal });
  const href = `/orders/${id}`;
  if (order.status !== 'unpaid') throw new Redirect(href);

  /** @param {'pay' | 'decline'} outcome */
  async function settle(outcome) {
    await api.post('/orders/{id}/demo-payment', { id, body: { outcome } });
    if (outcome === 'decline') toast(t('demoPay.declined'));
    await go(nextUrl(query, 'return_url', href), { replace: true });
  }

  return doorway(
    t('demoPay.title'),
    t('demoPay.text'),
    orderedItem(order),
    totals(order),
    h(
      'div.stack.tight',
      button(
        t('order.pay', { total: money(order.total, order.currency) }),
        () => settle('pay'),
        'primary.large',
      ),
      button(t('demoPay.decline'), () => settle('decline')),
      h('a.button.bare', { href }, t('demoPay.back')),
    ),
  );
}
