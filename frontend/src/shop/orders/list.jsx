// A buyer's orders, with their entries to draws and their places in line above them.

/** @import { Order, Purchase, Sale } from '#api' */
/** @import { Child, View } from '#types' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { clockIsSet } from '../../lib/clock.js';
import { dateTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { loadList, MAX_PAGE } from '../../lib/pages.js';
import { session } from '../../lib/session.js';
import { usePolled, useStore, useTicking } from '../../ui/hooks.js';
import { orderedUnits } from '../../ui/order.jsx';
import { Paged } from '../../ui/paged.jsx';
import { Badge, Empty, Picture } from '../../ui/parts.jsx';
import { totalText } from '../../ui/shipping.jsx';
import { Timer } from '../parts.jsx';
import { isOpen } from '../sale/standing.js';
import { describePurchase, unitsOf } from '../sale/words.js';
import { describeOrder, isPayable } from './words.js';

const [OPEN_REFRESH_MS, SETTLED_REFRESH_MS] = [8000, 60_000];

/** @param {{ href: string, image?: string, name: string, note: string, children: Child }} props */
const Row = ({ href, image, name, note, children }) => (
  <li>
    <a class="card item" href={href}>
      <Picture src={image} kind="thumb" />
      <div class="stack">
        <h2 class="name">{name}</h2>
        <p class="small quiet">{note}</p>
        {children}
      </div>
    </a>
  </li>
);

/** @param {{ order: Order }} props */
function OrderRow({ order }) {
  const payable = useTicking(() => isPayable(order));
  const { tone, title } = describeOrder(order);
  return (
    <Row
      href={`/orders/${order.id}`}
      image={order.image_url}
      name={order.product_name}
      note={joined([`#${order.number}`, orderedUnits(order), dateTime(order.created_at)])}
    >
      <p class="row spread">
        <Badge tone={tone}>{title}</Badge>
        <strong>{totalText(order)}</strong>
      </p>
      {payable && (
        <p class="small quiet">
          <Timer until={order.pay_by} words="order.timeLeft" />
        </p>
      )}
    </Row>
  );
}

/** @param {{ sale: Sale, purchase: Purchase }} props */
function PlaceRow({ sale, purchase }) {
  const { tone, title } = describePurchase(sale, purchase);
  const { ended } = useStore(session);
  return (
    <Row
      href={`/sales/${sale.id}`}
      image={sale.product.image_url}
      name={sale.product.name}
      note={unitsOf(sale, purchase)}
    >
      {!ended && (
        <p>
          <Badge tone={tone}>{title}</Badge>
        </p>
      )}
    </Row>
  );
}

/** @param {AbortSignal} signal */
async function load(signal) {
  // Purchases are read first, so that one which wins between the two reads is not missed by both.
  const { items } = await api.get('/purchases', { query: { limit: MAX_PAGE }, signal });
  /** @param {Purchase} purchase */
  const withSale = async (purchase) => ({
    purchase,
    sale: await api.get('/sales/{id}', { id: purchase.sale_id, signal }),
  });
  const [orders, places] = await Promise.all([
    loadList((cursor) => api.get('/orders', { query: { cursor } })),
    Promise.all(items.filter(isOpen).map(withSale)),
  ]);
  return { orders, places };
}

/** @typedef {Awaited<ReturnType<typeof load>>} Contents */

/** @param {Contents} contents */
const period = ({ orders, places }) =>
  places.length || orders.items.some(({ status }) => status === 'unpaid')
    ? OPEN_REFRESH_MS
    : SETTLED_REFRESH_MS;

/** @param {{ first: Contents }} props */
function Orders({ first }) {
  const { orders, places } = usePolled(first, load, period).value;
  return (
    <div class="medium stack">
      <h1>{t('orders.title')}</h1>
      {places.length + orders.items.length === 0 && (
        <Empty icon="bag" title={t('orders.emptyTitle')} text={t('orders.emptyText')}>
          <a class="button primary" href="/">
            {t('orders.browse')}
          </a>
        </Empty>
      )}
      <Paged list={orders}>
        {(items) => (
          <ul class="stack">
            {places.map((place) => (
              <PlaceRow key={place.purchase.id} {...place} />
            ))}
            {items.map((order) => (
              <OrderRow key={order.id} order={order} />
            ))}
          </ul>
        )}
      </Paged>
    </div>
  );
}

/** @type {View} */
export async function ordersView({ signal }) {
  const [first] = await Promise.all([load(signal), clockIsSet]);
  return <Orders first={first} />;
}
