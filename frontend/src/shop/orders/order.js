/** @import { Address, Order } from '#api' */
/** @import { View } from '#types' */
import { api, ignore } from '../../lib/api.js';
import { clockIsSet, everySecond } from '../../lib/clock.js';
import { announce, h } from '../../lib/dom.js';
import { dateTime, money, shortTimeLeft, zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { redraw } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { poll } from '../../lib/wait.js';
import { ask } from '../../ui/dialog.js';
import { form, submit } from '../../ui/form.js';
import { addressLines, orderedUnits, totals } from '../../ui/order.js';
import { button, card, facts, notice, picture } from '../../ui/parts.js';
import { addressFields, saveAddress } from './address.js';

/** Word of a payment can reach the server after the buyer is back from paying. */
const UNPAID_POLL_MS = 5000;

/** @param {Order} order */
export const orderedItem = (order) =>
  h(
    'a.item',
    { href: `/sales/${order.sale_id}` },
    picture(order.image_url, 'thumb'),
    h('div.stack', h('h2.name', order.product_name), h('p.small.quiet', orderedUnits(order))),
  );

/** @param {Order} order */
function steps({ status, requires_shipping }) {
  const reached = ['unpaid', 'paid', 'shipped', 'received', 'completed'].indexOf(status);
  const names = /** @type {const} */ (['won', 'paid', 'shipped', 'received']);
  const step = (/** @type {typeof names[number]} */ name, /** @type {number} */ place) =>
    h(place <= reached ? 'li.done' : 'li', t(`step.${name}`));
  // The heading says the same in words.
  return (
    reached >= 0 && requires_shipping && h('ol.steps', { 'aria-hidden': true }, names.map(step))
  );
}

/** @param {Order} order @param {AbortSignal} signal */
function deadline({ pay_by }, signal) {
  const timer = h('strong.figures', { role: 'timer' });
  everySecond(signal, () => {
    timer.textContent = t('order.timeLeft', { time: shortTimeLeft(pay_by) });
  });
  return notice('warn', timer, h('p', t('order.payBy', { time: zonedTime(pay_by) })));
}

/** @param {Order} order */
function delivery({ id, address, status, carrier, tracking_number }) {
  const change = () =>
    ask(
      { title: t('address.title'), confirm: t('save') },
      (values) => saveAddress(id, values).then(redraw),
      addressFields(address ?? {}),
    );
  return card(
    t('address.title'),
    address && addressLines(address),
    (status === 'unpaid' || status === 'paid') && h('div', button(t('address.change'), change)),
    (carrier || tracking_number) &&
      facts(
        [
          [t('order.carrier'), carrier],
          [t('order.tracking'), tracking_number],
        ],
        'part',
      ),
  );
}

/** One press saves the address, if it is still needed, and goes on to pay. @param {Order} order @param {Partial<Address>} [draft] of the address */
function checkout({ id, status, total, currency }, draft) {
  const isUnpaid = status === 'unpaid';
  return form(
    async (values) => {
      if (draft) await saveAddress(id, values);
      if (!isUnpaid) return redraw();
      const { action } = await api.post('/orders/{id}/payments', { id, body: {} });
      location.assign(action.url);
    },
    draft && card(t('address.title'), addressFields(draft)),
    submit(isUnpaid ? t('order.pay', { total: money(total, currency) }) : t('save'), 'hot.large'),
  );
}

/** @param {string} id */
const confirmCancel = (id) =>
  ask(
    {
      title: t('order.cancelTitle'),
      text: t('order.cancelText'),
      confirm: t('order.cancel'),
      dismiss: t('order.keep'),
      danger: true,
    },
    () => api.post('/orders/{id}/cancel', { id }).then(redraw),
  );

/** @param {string} id */
const confirmReceipt = (id) =>
  ask(
    { title: t('order.receiveTitle'), text: t('order.receiveText'), confirm: t('order.receive') },
    () => api.post('/orders/{id}/receive', { id }).then(redraw),
  );

/** @type {View} */
export default async function view({ id, signal }) {
  const load = () => api.get('/orders/{id}', { id, signal });
  const [order, { phone_region }] = await Promise.all([load(), shop, clockIsSet]);
  const { status, address, refund_status } = order;
  const isUnpaid = status === 'unpaid';
  const needsAddress = order.requires_shipping && !address && (isUnpaid || status === 'paid');
  const draft = needsAddress
    ? ((await api.get('/me/address', { signal }).catch(ignore('not_found'))) ?? {
        country: phone_region,
      })
    : undefined;
  if (isUnpaid) {
    poll(
      signal,
      () => UNPAID_POLL_MS,
      async () => {
        const latest = await load();
        if (latest.status === status) return;
        announce(t(`status.${latest.status}`));
        await redraw();
      },
    );
  }
  return h(
    'div.stack.loose.order',
    h('div.stack.tight', h('h1', t(`status.${status}`)), h('p.quiet', t(`next.${status}`))),
    steps(order),
    isUnpaid && deadline(order, signal),
    h(
      'div.halves',
      h(
        'section.card.stack',
        orderedItem(order),
        totals(order),
        facts(
          [
            [t('order.refund'), refund_status && t(`refund.${refund_status}`)],
            [t('order.placed'), dateTime(order.created_at)],
            [t('order.number'), h('code', id)],
          ],
          'part.small',
        ),
      ),
      h(
        'div.stack',
        address && delivery(order),
        (isUnpaid || needsAddress) && checkout(order, draft),
        isUnpaid && button(t('order.cancel'), () => confirmCancel(id), 'bare'),
        status === 'shipped' &&
          button(t('order.receive'), () => confirmReceipt(id), 'primary.large'),
      ),
    ),
  );
}
