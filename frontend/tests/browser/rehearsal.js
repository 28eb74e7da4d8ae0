// `flashsale bench --visitors` stands for browsers. These tests send it and a real one through the
// same sale, and compare their requests. If they fail, change backend/src/app/bench/visitors/steps.rs.

/** @import { Page } from 'playwright-core' */
/** @import { TestContext } from 'node:test' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  challengeSolver,
  fillIn,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { eventually, rehearse } from '../harness/server.js';
import {
  editSale,
  lobbyTerms,
  markPaid,
  newBuyer,
  newSale,
  ok,
  server,
  startNow,
} from '../harness/shop.js';

/** Timers repeat these, so only whether they are made is compared. */
const POLLED = [
  'GET /api/v1/sales/{}',
  'GET /api/v1/orders/{}',
  'GET /api/v1/purchases?sale_id={}',
  'GET /api/v1/sales/{}/draw',
];
/** A page reads the clock again only if it is slow, and the checkout and its icon are the merchant's. */
const LEFT_OUT = /\/api\/v1\/(time|admin)\b|favicon/;
const IDS =
  /[\da-f]{8}-[-\da-f_]{27,}|(?<=\/(static|buy|countries|pictures(\/small)?)\/)(?!small)[^/]+/g;
const DOT =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** @param {[route: string, count: number][]} counts */
const comparable = (counts) =>
  Object.fromEntries(
    counts
      .filter(([route]) => !LEFT_OUT.test(route))
      .map(([route, count]) => [route, POLLED.includes(route) ? 'some' : count]),
  );

/** Gives the requests that reach the server from now on, each with its connection. @param {Page} page */
async function watchRequests(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  /** @type {Map<string, { route: string, connection?: number }>} */
  const requests = new Map();
  devtools.on('Network.requestWillBeSent', ({ requestId, request: { method, url } }) => {
    const route = `${method} ${url.replace(server.origin, '').replace(IDS, '{}')}`;
    if (!url.startsWith('data:')) requests.set(requestId, { route });
  });
  devtools.on('Network.requestServedFromCache', ({ requestId }) => requests.delete(requestId));
  devtools.on('Network.responseReceived', ({ requestId, response }) => {
    if (response.fromDiskCache) requests.delete(requestId);
    Object.assign(requests.get(requestId) ?? {}, { connection: response.connectionId });
  });
  return () => [...requests.values()];
}

async function uploadPhoto() {
  const response = await fetch(`${server.origin}/api/v1/admin/pictures`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.token}`, 'content-type': 'image/png' },
    body: Buffer.from(DOT, 'base64'),
  });
  return (await response.json()).url;
}

/** @param {TestContext} t @param {'first_come' | 'fair_start'} mode */
async function compare(t, mode) {
  const rehearsal = rehearse(`--visitors 1 --units 1 --seconds 1 --mode ${mode}`);
  const sale = await newSale(
    {
      ...(mode === 'fair_start' && lobbyTerms()),
      challenge_policy: undefined,
      checkout_url: `${server.origin}/api/v1/time`,
    },
    { image_url: await uploadPhoto() },
  );
  const buyer = await newBuyer();
  // Signing in on this device would have told the shop its zone.
  await ok(buyer.api.PATCH('/me', { body: { time_zone: 'UTC' } }));
  const page = await visitor(t, buyer, { timezoneId: 'UTC' });
  const [solve, seen] = [challengeSolver(page), await watchRequests(page)];
  const answered = (/** @type {string} */ part, times = 1) =>
    eventually(
      part,
      () => seen().filter((it) => it.route.includes(part) && it.connection).length >= times,
    );

  await page.goto(`/sales/${sale.id}`);
  await fillIn(page, { 'Type the answer to the sum': await solve() });
  await answered('/pictures/');
  const landing = seen().filter(({ route }) => !LEFT_OUT.test(route));
  assert.deepEqual(
    landing
      .map(({ route }) => route)
      .filter((route) => route !== POLLED[0])
      .sort(),
    [
      'GET /api/v1/pictures/{}',
      'GET /api/v1/visit?sale_id={}',
      'GET /sales/{}',
      'GET /static/{}/shop.js',
      'POST /api/v1/sales/{}/challenges',
    ],
  );
  t.diagnostic(`${new Set(landing.map(({ connection }) => connection)).size} connections`);

  await press(page, mode === 'fair_start' ? 'Enter the lobby' : 'Buy now');
  if (mode === 'fair_start') {
    await see(page, 'You are in');
    await startNow(sale);
    await seeOnReturn(page, 'It’s yours!');
    await answered('/draw');
  }
  await answered('GET /api/v1/sales/{}');
  await follow(page, 'Check out');
  await page.getByLabel('Country or region').selectOption('US');
  await page.getByRole('combobox', { name: 'State' }).selectOption('CA');
  await fillIn(page, {
    'Full name': 'Recipient',
    Phone: '415 555 0123',
    'Street address': '1 Example Street',
    City: 'San Francisco',
    'ZIP code': '94103',
  });
  await answered('/pictures/small/');
  const order = { id: page.url().split('/').at(-1) ?? '' };
  await press(page, 'Pay $49');
  await page.waitForURL('**/api/v1/time?*');
  await markPaid(order);
  await page.goto(new URL(page.url()).searchParams.get('return_url') ?? '');
  await see(page, 'The shop has your order');
  await answered('/terms', 2);

  const routes = seen().map(({ route }) => route);
  const { requests, outcomes } = await rehearsal;
  assert.deepEqual(outcomes, { paid: 1 });
  assert.deepEqual(
    comparable(Object.entries(requests)),
    comparable(routes.map((route) => [route, routes.filter((it) => it === route).length])),
  );
}

test('a rehearsal’s visitor makes the requests that a browser makes', async (t) => {
  await compare(t, 'first_come');
  await compare(t, 'fair_start');
});

test('a page works without its first request, and does not trust the HTML that Back brings', async (t) => {
  const sale = await newSale();
  const page = await visitor(t, await newBuyer());
  await page.goto(`/sales/${sale.id}`);
  await see(page, '$49');
  await page.goto('/api/v1/time');
  await editSale(sale, { price: 3900 });
  await page.goBack();
  await page.locator('h1').waitFor();
  assert.equal(await page.getByRole('main').getByText('$49').count(), 0);

  await page.route('**/visit?*', (route) => route.abort());
  await page.reload();
  await press(page, 'Buy now');
  await see(page, 'It’s yours!');
});
