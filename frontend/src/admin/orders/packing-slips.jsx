// A sheet for each parcel. It names no prices, since a parcel may be a present.

/** @import { Order, Shop } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { number } from '../../lib/format.js';
import { locale } from '../../lib/i18n.js';
import { Redirect, withQuery } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { AddressLines } from '../../ui/order.jsx';
import { Button, Fact, Facts } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page } from '../ui/layout.jsx';
import { LeftOutOrders } from './left-out.jsx';
import { BATCH_SIZE, selection } from './selection.js';

/** @param {{ order: Order, sender: Shop, day: Intl.DateTimeFormat }} props */
const Slip = ({ order, sender, day }) => (
  <article class="slip card stack loose">
    <div class="row spread">
      <strong>
        <bdi>{sender.name}</bdi>
      </strong>
      <span>{t('slips.one')}</span>
    </div>
    <h2 class="figures">#{order.number}</h2>
    <div class="columns">
      {order.address ? <AddressLines address={order.address} /> : <bdi>{order.buyer_nickname}</bdi>}
      <Facts>
        <Fact name={t('order.placed')}>{day.format(new Date(order.created_at))}</Fact>
        <Fact name={t('order.carrier')}>{order.carrier}</Fact>
        <Fact name={t('order.tracking')}>{order.tracking_number}</Fact>
      </Facts>
    </div>
    <div class="goods">
      <div>
        <strong>{joined([order.product_name, order.variant_name])}</strong>
        <p>{order.sku}</p>
      </div>
      <strong>{t('order.quantity', { quantity: order.quantity })}</strong>
    </div>
    <p class="small">
      {joined([
        sender.contact_address?.replaceAll('\n', ', '),
        sender.contact_email,
        sender.contact_phone,
      ])}
    </p>
  </article>
);

/** @param {{ total: number, from: number }} props */
const Parts = ({ total, from }) => (
  <nav class="tabs" aria-label={t('slips.title')}>
    {Array.from({ length: Math.ceil(total / BATCH_SIZE) }, (_, part) => part * BATCH_SIZE).map(
      (start) => (
        <a class="button bare" href={withQuery({ from: `${start}` })} aria-current={start === from}>
          {number(start + 1)}–{number(Math.min(start + BATCH_SIZE, total))}
        </a>
      ),
    )}
  </nav>
);

/** Of one order, or else of those that are ticked in the list. @type {View} */
export async function packingSlipsView({ query, signal }) {
  const [one, { list, ids }] = [query.get('order'), selection.get()];
  const [all, from] = [one ? [one] : [...ids], Number(query.get('from')) || 0];
  const body = { order_ids: all.slice(from, from + BATCH_SIZE) };
  if (!body.order_ids.length) throw new Redirect(list);
  const [{ items, left_out }, sender] = await Promise.all([
    api.post('/admin/order-batches/packing-slips', { body, signal }),
    shop,
  ]);
  const day = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeZone: sender.time_zone });
  return (
    <div class="slips">
      <Page
        title={t('slips.title')}
        back={one ? [`/admin/orders/${one}`, t('orders.order')] : [list, t('nav.orders')]}
        note={all.length > BATCH_SIZE && t('slips.inParts', { count: BATCH_SIZE })}
        actions={
          items.length > 0 && (
            <Button kind="primary" action={() => print()}>
              {t('slips.print', { count: items.length })}
            </Button>
          )
        }
      >
        {all.length > BATCH_SIZE && <Parts total={all.length} from={from} />}
        <LeftOutOrders orders={left_out} />
        {items.map((order) => (
          <Slip key={order.id} order={order} sender={sender} day={day} />
        ))}
      </Page>
    </div>
  );
}
