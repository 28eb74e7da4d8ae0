// The shop that all the browser tests share, and what they set up in it through the API.

/** @import { NewProduct, NewSale, paths, SaleChanges } from '#api' */
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import createClient from 'openapi-fetch';
import { eventually, startServer } from './server.js';

/** The merchant's webhook receiver. It refuses events that mention any of these ids. */
export const unwelcome = new Set();
const receiver = createServer(async (request, response) => {
  const event = await text(request);
  response.writeHead([...unwelcome].some((id) => event.includes(id)) ? 500 : 204).end();
});
await once(receiver.listen(0, '127.0.0.1').unref(), 'listening');

export const receiverUrl = `http://127.0.0.1:${Object(receiver.address()).port}/`;

export const server = await startServer({
  FLASHSALE_RATE_LIMITS: 'sign_in=1000/5',
  FLASHSALE_WEBHOOK_URL: receiverUrl,
  FLASHSALE_ALLOW_PRIVATE_WEBHOOKS: 'true',
  FLASHSALE_WEBHOOK_SECRET: `whsec_${randomBytes(32).toString('base64')}`,
});

/** @param {string} [token] @returns {import('openapi-fetch').Client<paths>} */
export const clientFor = (token, origin = server.origin) =>
  createClient({
    baseUrl: `${origin}/api/v1`,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });

export const merchant = clientFor(server.token);

/** @template T @param {Promise<{ data?: T, error?: unknown }>} request */
export async function ok(request) {
  const { data, error } = await request;
  assert.equal(error, undefined);
  return /** @type {T} */ (data);
}

/** @param {{ id: string }} thing */
export const at = ({ id }) => ({ params: { path: { id } } });

/** @param {number} seconds */
export const fromNow = (seconds) => new Date(Date.now() + 1000 * seconds).toISOString();

/** By default live, with one unit and no challenge. @param {Partial<NewSale>} [terms] @param {Partial<NewProduct>} [goods] */
export async function newSale(terms, goods) {
  const product = await ok(
    merchant.POST('/admin/products', {
      body: { name: 'Kettle', list_price: 9900, currency: 'USD', ...goods },
    }),
  );
  /** @type {NewSale} */
  const body = {
    product_id: product.id,
    price: 4900,
    starts_at: fromNow(-1),
    ends_at: fromNow(3600),
    total_stock: terms?.variants ? undefined : 1,
    challenge_policy: 'never',
    published: true,
    ...terms,
  };
  return ok(merchant.POST('/admin/sales', { body }));
}

/** A fair start whose lobby is open. @returns {Partial<NewSale>} */
export const lobbyTerms = () => ({
  mode: 'fair_start',
  starts_at: fromNow(1800),
  lobby_seconds: 3600,
});

/** Stands in for the wait, since the API only lets an open lobby's start be put off. @param {{ id: string }} sale @param {number} seconds from now */
export async function moveStart(sale, seconds) {
  const start = `'${fromNow(seconds)}'`;
  await server.sql(
    `update sales set starts_at = ${start}, draw_at = ${start} where id = '${sale.id}'`,
  );
  // Any edit tells the gate and the caches.
  await editSale(sale, { payment_window_seconds: 901 });
}

/** Gives the entries by rank. @param {{ id: string }} sale */
export async function startNow(sale) {
  await moveStart(sale, 0);
  return eventually('the draw', async () => {
    const { items } = await ok(merchant.GET('/sales/{id}/draw/entries', at(sale)));
    return items.length ? items : undefined;
  });
}

/** A verified buyer, as a merchant's own site would sign in. */
export async function newBuyer(nickname = 'Buyer') {
  const buyers = [{ external_id: randomUUID(), nickname }];
  const [session] = (await ok(merchant.POST('/admin/buyer-sessions', { body: { buyers } }))).items;
  assert.ok(session);
  return { id: session.buyer_id, token: session.token, api: clientFor(session.token) };
}

/** An unverified buyer with a password. */
export async function registeredBuyer() {
  const credentials = {
    login: `${randomUUID().slice(0, 8)}@example.com`,
    password: 'a long password',
  };
  await ok(clientFor().POST('/accounts', { body: { ...credentials, nickname: 'Buyer' } }));
  return { ...credentials, ...(await signedIn(credentials)) };
}

/** @param {{ login: string, password: string }} body */
export async function signedIn(body) {
  const { token, account } = await ok(clientFor().POST('/sessions', { body }));
  return { id: account.id, token, api: clientFor(token) };
}

/** Buys without a page, and waits until the purchase is no longer queued. @param {{ api: typeof merchant }} buyer @param {{ id: string }} sale */
export async function buy({ api }, sale, body = {}) {
  const { pass } = await ok(api.POST('/sales/{id}/passes', { ...at(sale), body }));
  let purchase = await ok(
    api.POST('/sales/{id}/buy/{pass}', { params: { path: { id: sale.id, pass } } }),
  );
  while (purchase.status === 'queued') {
    const params = { path: { id: purchase.id }, query: { wait_seconds: 20 } };
    purchase = await ok(api.GET('/purchases/{id}', { params }));
  }
  return purchase;
}

/** @param {{ api: typeof merchant }} buyer @param {{ id: string }} sale */
export async function orderIn(buyer, sale, body = {}) {
  const { order_id } = await buy(buyer, sale, body);
  assert.ok(order_id);
  return { id: order_id };
}

/** @param {{ api: typeof merchant }} buyer @param {{ id: string }} sale */
export const purchasesOf = async ({ api }, { id }) =>
  (await ok(api.GET('/purchases', { params: { query: { sale_id: id } } }))).items;

/** @param {{ id: string }} sale @param {SaleChanges} body */
export const editSale = (sale, body) =>
  ok(merchant.PATCH('/admin/sales/{id}', { ...at(sale), body }));

/** @param {{ id: string }} sale @param {number} delta */
export const addStock = (sale, delta) =>
  ok(merchant.POST('/admin/sales/{id}/stock-adjustments', { ...at(sale), body: { delta } }));

/** @param {{ api: typeof merchant }} buyer */
export const ordersOf = async ({ api }) => (await ok(api.GET('/orders'))).items;

/** Records a payment made elsewhere. @param {{ id: string }} order */
export async function markPaid(order) {
  const { total: amount, currency } = await ok(merchant.GET('/admin/orders/{id}', at(order)));
  const body = { reference: randomUUID(), amount, currency };
  await ok(merchant.POST('/admin/orders/{id}/payments', { ...at(order), body }));
}

/** @param {{ id: string }} order */
export const ship = (order) =>
  ok(
    merchant.POST('/admin/orders/{id}/ship', {
      ...at(order),
      body: { carrier: 'Post', tracking_number: 'TRACK-9' },
    }),
  );

export const ADDRESS = {
  name: 'Recipient',
  phone: '+1 415 555 0123',
  country: 'US',
  city: 'San Francisco',
  line1: '1 Example Street',
  region: 'CA',
  postal_code: '94103',
};
