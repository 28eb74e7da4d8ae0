// Working on orders in the console, one or many at a time.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  confirm,
  consoleTab,
  fillIn,
  follow,
  press,
  see,
} from '../harness/browser.js';
import { addressedOrder, paidOrder, readOrder } from '../harness/orders.js';
import {
  ADDRESS,
  clientFor,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  server,
  ship,
} from '../harness/shop.js';

/** @param {Page} page @param {string | RegExp} text */
const told = (page, text) => page.getByRole('dialog').getByText(text).waitFor();

/** The shop acts on the next request to `url`, and its answer is lost. @param {Page} page @param {string} url */
const loseAnswer = (page, url) =>
  page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

test('ticked orders are exported, given slips, shipped, cancelled and refunded, but for those left out', async (t) => {
  const sale = await newSale({ total_stock: 3 });
  const [ready, disputed, unpaid] = await Promise.all([
    paidOrder(sale),
    paidOrder(sale),
    addressedOrder(sale),
  ]);
  await server.sql(`update charges set dispute_status = 'open' where order_id = '${disputed.id}'`);
  const page = await consoleTab(t);
  const list = `/admin/orders?sale_id=${sale.id}`;
  await page.goto(list);
  await see(page, 'Disputed');
  await page.getByLabel(`Select order ${ready.number}`).check();
  await page.getByRole('row', { name: ready.number }).getByRole('link').click();
  await see(page, 'History');
  await follow(page, 'Orders');
  await page.waitForURL(list);
  await see(page, '1 selected');

  /** @param {string} link */
  const download = async (link) =>
    (await Promise.all([page.waitForEvent('download'), follow(page, link)]))[0];
  assert.match((await download('Export to Excel')).suggestedFilename(), /Kettle.*\.xlsx$/);
  await page.getByText('CSV…').click();
  assert.match(await readFile(await (await download('plain CSV')).path(), 'utf8'), /,94103,/);

  await page.getByLabel('Select all shown').check();
  await assertAccessible(page);
  await follow(page, 'Packing slips');
  await see(page, '2 orders were left out');
  await page.reload();
  await see(page, 'Print 1 slip');
  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('body').innerText();
  assert.match(printed, new RegExp(`${ready.number}.*${ADDRESS.line1}.*Kettle`, 's'));
  assert.doesNotMatch(printed, /left out|Sign out|\$/);
  await page.emulateMedia({ media: 'screen' });

  await page.goBack();
  await press(page, 'Ship');
  await fillIn(page, { Carrier: 'Post' });
  await press(page.getByRole('dialog'), 'Ship');
  for (const text of ['1 order shipped', 'payment is disputed', disputed.number, unpaid.number])
    await told(page, text);
  await confirm(page, 'Done');
  assert.equal((await readOrder(ready)).carrier, 'Post');

  for (const [order, button, outcome] of /** @type {const} */ ([
    [unpaid, 'Cancel orders', '1 order cancelled'],
    [ready, 'Refund', 'Refund started for 1 order'],
  ])) {
    await page.getByLabel(`Select order ${order.number}`).check();
    await press(page, button);
    await confirm(page, button);
    await page.getByText(outcome).waitFor();
  }
  const orders = await Promise.all([ready, disputed, unpaid].map(readOrder));
  assert.deepEqual(
    orders.map(({ status }) => status),
    ['refunded', 'paid', 'cancelled'],
  );
});

test('all that match are shipped in batches, through a lost answer and a broken connection', async (t) => {
  const count = 501;
  const sale = await newSale({ total_stock: count, price: 0, requires_shipping: false });
  const buyers = Array.from({ length: count }, () => ({ external_id: randomUUID() }));
  const { items } = await ok(merchant.POST('/admin/buyer-sessions', { body: { buyers } }));
  const work = async () => {
    for (let next = items.pop(); next; next = items.pop())
      await orderIn({ api: clientFor(next.token) }, sale);
  };
  await Promise.all(Array.from({ length: 64 }, work));
  const page = await consoleTab(t);
  await page.goto(`/admin/orders?sale_id=${sale.id}&status=paid`);
  await press(page, 'Select all that match');
  await see(page, '501 selected');
  const url = '**/order-batches/ship';
  await page.route(url, (route) =>
    route.request().postDataJSON().order_ids.length === 1 ? route.abort() : route.continue(),
  );
  await loseAnswer(page, url);
  await press(page, 'Ship');
  await press(page.getByRole('dialog'), 'Ship');
  await told(page, '500 of 501');
  await told(page, 'cannot be reached');
  await press(page, 'Close');
  await told(page, '500 orders shipped');
  await told(page, '1 order is not confirmed');
  await confirm(page, 'Done');

  await page.unroute(url);
  await press(page, 'Ship');
  await confirm(page, 'Ship');
  await see(page, 'Nothing matches');
});

test('an order that has left the list is no longer selected', async (t) => {
  const sale = await newSale({ total_stock: 2 });
  const [gone] = await Promise.all([paidOrder(sale), paidOrder(sale)]);
  const page = await consoleTab(t);
  await page.goto(`/admin/orders?sale_id=${sale.id}&status=paid`);
  await page.getByLabel('Select all shown').check();
  await ship(gone);
  await page.reload();
  await see(page, '1 selected');
});

test('an unpaid order gets a note and more time, and is cancelled', async (t) => {
  const order = await addressedOrder(await newSale());
  const page = await consoleTab(t, { timezoneId: 'UTC' });
  await page.goto(`/admin/orders/${order.id}`);
  await fillIn(page, { Note: 'Pays on <b>Monday</b>' });
  await press(page, 'Add the note');
  await page.locator('.timeline').getByText('Pays on <b>Monday</b>').waitFor();

  await press(page, 'Give more time');
  const offered = await page.getByLabel('Pay by').inputValue();
  await fillIn(page, { 'Pay by': '2099-01-01T00:00' });
  await press(page, 'Save');
  await told(page, 'within 30 days');
  await confirm(page, 'Save', { 'Pay by': offered });
  await see(page, 'More time to pay');
  assert.equal(Date.parse((await readOrder(order)).pay_by), Date.parse(`${offered}Z`));

  await press(page, 'Cancel the order');
  await confirm(page, 'Cancel the order');
  assert.equal((await readOrder(order)).status, 'cancelled');
});

test('a part is refunded once although its answer is lost', async (t) => {
  const order = await paidOrder(await newSale());
  const page = await consoleTab(t);
  await page.goto(`/admin/orders/${order.id}`);
  await press(page, 'Refund');
  await page.getByLabel('Refund only a part').check();
  await fillIn(page, { 'Amount in USD': '50' });
  await press(page.getByRole('dialog'), 'Refund');
  await told(page, 'less than $49');
  await loseAnswer(page, '**/refund');
  await fillIn(page, { 'Amount in USD': '10,50' });
  await press(page.getByRole('dialog'), 'Refund');
  await told(page, 'cannot be reached');
  await confirm(page, 'Refund');
  await page.locator('.timeline li', { hasText: /^Partly refunded\$10\.50/ }).waitFor();
  const { status, refunded_amount } = await readOrder(order);
  assert.deepEqual([status, refunded_amount], ['paid', 1050]);
  await press(page, 'Refund');
  await told(page, 'To refund: $38.50');
});

test('an order with no address ships only when that is confirmed, gets one later, and is unshipped', async (t) => {
  const order = await orderIn(await newBuyer(), await newSale({ price: 0 }));
  const page = await consoleTab(t);
  await page.goto(`/admin/orders/${order.id}`);
  await press(page, 'Ship');
  await press(page.getByRole('dialog'), 'Ship');
  await told(page, 'has no delivery address');
  await page.getByLabel('Ship it anyway').check();
  await confirm(page, 'Ship', { 'Tracking number': 'TRACK-1' });

  await press(page, 'Give a delivery address');
  await page.getByLabel('Country or region').selectOption('US');
  await page.getByRole('combobox', { name: 'State' }).selectOption(ADDRESS.region);
  await confirm(page, 'Save', {
    'Full name': ADDRESS.name,
    Phone: ADDRESS.phone,
    City: ADDRESS.city,
    'Street address': ADDRESS.line1,
    'ZIP code': ADDRESS.postal_code,
  });
  await press(page, 'Undo the shipment');
  await confirm(page, 'Undo the shipment');
  await see(page, 'Shipment undone');
  await assertAbsent(page, 'TRACK-1');
  const { status, address } = await readOrder(order);
  assert.deepEqual([status, address?.line1], ['paid', ADDRESS.line1]);
});

test('a dispute that comes while the page is open stops the shipment until it is confirmed', async (t) => {
  const order = await paidOrder(await newSale());
  const page = await consoleTab(t);
  await page.goto(`/admin/orders/${order.id}`);
  await press(page, 'Ship');
  await server.sql(`update charges set dispute_status = 'open' where order_id = '${order.id}'`);
  await press(page.getByRole('dialog'), 'Ship');
  await told(page, 'payment is disputed');
  await confirm(page, 'Cancel');
  await press(page, 'Ship');
  await page.getByLabel('Ship it anyway').check();
  await confirm(page, 'Ship');
  assert.equal((await readOrder(order)).status, 'shipped');
});
