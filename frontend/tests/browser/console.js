import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { confirm, consoleTab, fillIn, follow, press, see, visitor } from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  at,
  clientFor,
  editSale,
  fromNow,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  unwelcome,
} from '../harness/shop.js';

test('the live view shows orders, refusals, units and the audit, and stock is adjusted there', async (t) => {
  const sale = await newSale();
  const page = await consoleTab(t);
  await page.goto(`/admin/sales/${sale.id}`);
  await see(page, 'Everything adds up');
  await orderIn(await newBuyer(), sale);
  const late = await newBuyer();
  for (let tries = 0; tries < 3; tries++)
    await late.api.POST('/sales/{id}/passes', { ...at(sale), body: {} });
  /** @param {string} selector @param {RegExp} hasText */
  const shows = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  await shows('.legend li', /^Sold out3$/);
  await shows('.charts .card', /^Orders per second.*In the last 120 sOrders1$/);
  await shows('.tiles .card', /^Held units1$/);
  await press(page, 'Adjust');
  await confirm(page, 'Adjust', { 'Units to add (negative to take away)': '4' });
  await shows('.tiles .card', /^Free units4$/);
  await shows('.timeline li', /^Stock adjusted\+4/);
});

test('a sale is edited and copied in the merchant’s zone and the currency’s own decimals', async (t) => {
  const variants = [{ name: 'Red', sku: 'R-1', total_stock: 3 }];
  const times = { starts_at: '2099-01-01T00:00:00.123Z', ends_at: '2099-01-01T02:00:00.000Z' };
  const sale = await newSale({ ...times, variants, per_buyer_limit: 2 }, { currency: 'JPY' });
  const page = await consoleTab(t, { timezoneId: 'Asia/Tokyo' });
  await page.goto(`/admin/sales/${sale.id}/edit`);
  await see(page, 'Asia/Tokyo (GMT+9)');
  await fillIn(page, { 'Sale price': '12.5' });
  await press(page, 'Save');
  await see(page, 'JPY has 0 decimals');
  await fillIn(page, { 'Sale price': '１，２００' });
  await press(page, 'Save');
  await press(page, 'Copy to another time');
  assert.deepEqual(await ok(merchant.GET('/admin/sales/{id}', at(sale))), { ...sale, price: 1200 });

  await confirm(page, 'Copy', { Starts: '2099-02-01T20:00' });
  await see(page, 'Copied from another sale');
  const copy = await ok(
    merchant.GET('/admin/sales/{id}', at({ id: page.url().split('/').at(-1) ?? '' })),
  );
  assert.deepEqual(
    [copy.status, copy.starts_at, copy.price, copy.per_buyer_limit, copy.variants[0]?.sku],
    ['draft', '2099-02-01T11:00:00.000Z', 1200, 2, 'R-1'],
  );
  assert.equal(copy.ends_at, '2099-02-01T12:59:59.877Z');
});

test('the console says so when a draw’s buyers could not be sent a code', async (t) => {
  const page = await consoleTab(t);
  // The demo prints its messages, so it always claims to deliver them.
  const shop = await ok(merchant.GET('/shop'));
  await page.route('**/api/v1/shop', (route) =>
    route.fulfill({ json: { ...shop, code_logins: [] } }),
  );
  await page.goto('/admin/sales/new');
  const warning = page.getByText('Nothing is set up to deliver codes');
  await see(page, 'Taking part');
  assert.ok(await warning.isHidden());
  await page.getByRole('radio', { name: /^Draw/ }).check();
  await see(page, 'One person can enter with many accounts');
  await page.getByLabel('Verified accounts only').check();
  await warning.waitFor();
});

test('an order is found, marked paid, refunded with restock and exported', async (t) => {
  const sale = await newSale({ requires_shipping: false }, { name: 'Concert ticket' });
  const order = await orderIn(await newBuyer(), sale);
  const page = await consoleTab(t);
  await page.goto('/admin/orders');
  await page.getByRole('searchbox').fill(order.id);
  await press(page, 'Search');
  await page.locator(`a[href*="orders.xlsx?q=${order.id}"]`).waitFor();
  await page.getByText('CSV…').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    follow(page, 'Export as CSV'),
  ]);
  assert.match(await readFile(await download.path(), 'utf8'), /^.*\r?\n.*Concert ticket.*\r?\n$/);

  await follow(page, 'Concert ticket');
  await press(page, 'Mark as paid');
  await confirm(page, 'Mark as paid', { Reference: 'bank 42' });
  await press(page, 'Refund');
  await page.getByLabel('Put the units back on sale').check();
  await confirm(page, 'Refund');
  const { status, restocked, payment_reference } = await ok(
    merchant.GET('/admin/orders/{id}', at(order)),
  );
  assert.deepEqual([status, restocked, payment_reference], ['refunded', true, 'bank 42']);
});

test('an uploaded banner and a featured product reach the storefront', async (t) => {
  await ok(
    merchant.POST('/admin/products', {
      body: { name: 'Teapot', list_price: 500, currency: 'USD' },
    }),
  );
  const page = await consoleTab(t);
  await page.goto('/admin/home');
  const section = (/** @type {string} */ hasText) => page.locator('section', { hasText });
  await press(section('Banners'), 'Add');
  await page.setInputFiles('[type=file]', {
    name: 'a.png',
    mimeType: 'image/png',
    buffer: Buffer.from('text'),
  });
  await page.getByText('That picture could not be read').waitFor();
  await page.setInputFiles('[type=file]', {
    name: 'b.png',
    mimeType: 'image/png',
    buffer: await page.screenshot(),
  });
  await page.locator('dialog img').waitFor();
  await confirm(page, 'Save', { Headline: 'Winter drop' });
  await press(section('Featured products'), 'Add');
  await page.getByLabel('Product', { exact: true }).selectOption('Teapot');
  await confirm(page, 'Save');

  const phone = await visitor(t);
  await phone.goto('/');
  await see(phone, 'Teapot');
  const banner = phone.locator('.banner', { hasText: 'Winter drop' }).locator('img');
  await banner.evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
});

test('an API token is shown once, works within its scope, and is revoked', async (t) => {
  const page = await consoleTab(t);
  await page.goto('/admin/tokens');
  await press(page, 'New token');
  await fillIn(page, { Name: 'Warehouse' });
  await page.getByRole('checkbox', { name: 'Orders' }).check();
  await press(page, 'Create');
  const api = clientFor(await page.getByLabel('Token', { exact: true }).inputValue());
  await confirm(page, 'Done');
  await ok(api.GET('/admin/orders'));
  assert.equal((await api.GET('/admin/sales')).response.status, 403);
  await press(page.getByRole('row', { name: 'Warehouse' }), 'Revoke');
  await confirm(page, 'Revoke');
  await eventually(
    'the revocation',
    async () => (await api.GET('/admin/orders')).response.status === 401,
  );
});

test('a failed webhook is listed, and leaves the list once it is sent again', async (t) => {
  const sale = await newSale();
  unwelcome.add(sale.id);
  await orderIn(await newBuyer(), sale);
  const failed = async () => (await ok(merchant.GET('/admin/failed-webhooks'))).items.length;
  await eventually('a failure', failed);
  const page = await consoleTab(t);
  await page.goto('/admin/webhooks');
  await see(page, 'order.created');
  unwelcome.clear();
  const [answer] = await Promise.all([
    page.waitForResponse('**/resend'),
    press(page, 'Send all again'),
  ]);
  assert.equal(answer.status(), 202);
  await eventually('the delivery', async () => !(await failed()));
  await page.reload();
  await see(page, 'Nothing has failed');
});

test('the console gives the true cause of a refusal, in the page’s language', async (t) => {
  const sale = await newSale({ starts_at: fromNow(1800) });
  const page = await consoleTab(t, { locale: 'zh-CN' });
  await page.goto(`/admin/products/${sale.product.id}`);
  await press(page, '删除');
  await press(page.getByRole('dialog'), '删除');
  await page.getByText('该商品已有活动，无法删除').waitFor();

  await page.goto(`/admin/sales/${sale.id}/edit`);
  await page.locator('[name=total_stock]').fill('7');
  await editSale(sale, { starts_at: fromNow(-1) });
  await press(page, '保存');
  await see(page, '活动已开始，请在活动页面调整库存');
});
