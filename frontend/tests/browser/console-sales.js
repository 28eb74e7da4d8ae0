// Correcting, copying, summing up and removing a sale in the console.
import assert from 'node:assert/strict';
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
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import {
  at,
  editSale,
  fromNow,
  markPaid,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
} from '../harness/shop.js';

/** @param {{ id: string }} sale */
const stored = (sale) => ok(merchant.GET('/admin/sales/{id}', at(sale)));
const SIZES = [
  { name: 'Smal', total_stock: 2 },
  { name: 'Large', total_stock: 1 },
];

test('a draft goes back to plain stock, stays open to unverified accounts as a draw, and is deleted with its product', async (t) => {
  const sale = await newSale({ published: false, variants: SIZES });
  const page = await consoleTab(t);
  await page.goto(`/admin/sales/${sale.id}/edit`);
  for (const left of [1, 0]) await page.getByRole('button', { name: 'Remove' }).nth(left).click();
  await page.getByRole('radio', { name: /^Draw/ }).check();
  await press(page, 'Save');
  await see(page, 'Method: Draw');
  const { variants, require_verified } = await stored(sale);
  assert.deepEqual(
    [variants.map((it) => [it.name, it.total_stock]), require_verified],
    [[['', 3]], false],
  );

  await press(page, 'Add a size or colour');
  await confirm(page, 'Add', {
    'Size or colour': 'Blue',
    Units: '1',
    'Name of the present stock': 'Red',
  });
  assert.deepEqual(
    (await stored(sale)).variants.map(({ name }) => name),
    ['Red', 'Blue'],
  );

  await press(page, 'Delete');
  await confirm(page, 'Delete');
  await page.goto(`/admin/products/${sale.product.id}`);
  await press(page, 'Delete');
  await confirm(page, 'Delete');
  assert.equal((await merchant.GET('/admin/products/{id}', at(sale.product))).response.status, 404);
});

test('a high price, a past start and a past end each draw a question, and an ended sale is archived', async (t) => {
  const sale = await newSale({ starts_at: fromNow(1800) }, { name: 'Sundial' });
  const page = await consoleTab(t, { timezoneId: 'UTC' });
  const asked = (/** @type {string} */ name) => page.getByRole('dialog', { name });
  await page.goto(`/admin/sales/${sale.id}/edit`);
  await fillIn(page, { 'Sale price': '4900', Starts: fromNow(-7200).slice(0, 16) });
  await press(page, 'Save');
  await press(asked('Sell it at $4,900?'), 'Use this price');
  await press(asked('Start this sale now?'), 'Cancel');
  assert.deepEqual(await stored(sale), sale);
  await fillIn(page, { 'Sale price': '49' });
  await press(page, 'Save');
  await confirm(page, 'Start now');
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await fillIn(page, { Ends: fromNow(-3600).slice(0, 16) });
  await press(page, 'Save');
  await confirm(page, 'End now');

  await press(page, 'Archive');
  await see(page, 'Moved to the archive');
  await follow(page, 'Sundial');
  await page.waitForURL('/admin/products/*');
  await page.getByLabel('List price').waitFor();
  await press(page, 'Archive');
  await see(page, 'Archived');
  for (const list of ['/admin/sales', '/admin/products']) {
    await page.goto(list);
    await page.getByRole('table').waitFor();
    await assertAbsent(page, 'Sundial');
    await follow(page, 'Archived');
    await see(page, 'Sundial');
  }
});

test('sizes are corrected after the start, and an open page keeps up in words that people read', async (t) => {
  const sale = await newSale({ variants: SIZES, requires_shipping: false });
  const page = await consoleTab(t, { timezoneId: 'Asia/Tokyo' });
  await page.goto(`/admin/sales/${sale.id}`);
  await press(page.getByRole('row', { name: 'Smal' }), 'Rename');
  await confirm(page, 'Save', { 'Size or colour': 'Small' });
  await press(page, 'Add a size or colour');
  await confirm(page, 'Add', { 'Size or colour': 'Medium', Units: '5' });
  await press(page.getByRole('row', { name: 'Medium' }), 'Adjust');
  await confirm(page, 'Adjust', { 'Units to add (negative to take away)': '-1' });
  await editSale(sale, { price: 8990, ends_at: '2099-01-01T12:00:00Z' });
  await seeOnReturn(page, 'Sale price: $89.90');
  await page.locator('dd', { hasText: '$89.90' }).waitFor();
  for (const line of ['Smal → Small', 'Medium × 5', 'Medium -1', /Ends: Jan 1, 2099.*12:00.PM UTC/])
    await see(page, line);
});

test('a summary says what sold by size, and paid units leave out refunded ones', async (t) => {
  const sale = await newSale({ variants: SIZES, requires_shipping: false });
  const order = async (/** @type {number} */ size) =>
    orderIn(await newBuyer(), sale, { variant_id: sale.variants[size]?.id });
  const [kept, refunded, lapsed] = await Promise.all([order(0), order(0), order(1)]);
  await Promise.all([kept, refunded].map(markPaid));
  await ok(
    merchant.POST('/admin/orders/{id}/refund', { ...at(refunded), body: { restock: false } }),
  );
  await ok(merchant.POST('/admin/orders/{id}/cancel', at(lapsed)));
  const page = await consoleTab(t);
  await page.goto(`/admin/sales/${sale.id}`);
  await page.locator('.tiles .card', { hasText: /^Paid units1$/ }).waitFor();
  await see(page, 'From the start to sold out');
  const summary = page.locator('section', { hasText: 'Money kept' });
  assert.deepEqual(await summary.locator('tbody tr').allTextContents(), [
    'Smal210001',
    'Large100010',
    'Total310011',
  ]);
  assert.deepEqual((await summary.locator('dd').allTextContents()).slice(0, 2), ['$49', '$49']);
  await assertAccessible(page);
});

test('a whole time slot is repeated over days, with the length that was planned', async (t) => {
  const times = { starts_at: fromNow(-1234), ends_at: fromNow(7200 - 1234) };
  const [sale] = await Promise.all([newSale(times), newSale(times)]);
  await ok(merchant.POST('/admin/sales/{id}/end', at(sale)));
  const page = await consoleTab(t, { timezoneId: 'UTC' });
  await page.goto(`/admin/sales/${sale.id}`);
  await press(page, 'Copy to another time');
  await page.getByLabel('Copy the whole time slot').check();
  await confirm(page, 'Copy', { Starts: '2097-03-01T10:00', 'Days in a row': '2' });
  await page.getByText('4 copies are made').waitFor();
  const { items } = await ok(merchant.GET('/admin/sales', { params: { query: { limit: 4 } } }));
  const minutes = (/** @type {string} */ instant) =>
    new Date(Date.parse(instant) + 1000).toISOString().slice(8, 16);
  assert.deepEqual(
    items.map((it) => `${it.status} ${minutes(it.starts_at)} ${minutes(it.ends_at)}`).sort(),
    ['01', '01', '02', '02'].map((day) => `draft ${day}T10:00 ${day}T12:00`),
  );
});

test('a brand’s link finds its sales in any letter case', async (t) => {
  await newSale({}, { name: 'Whisk', brand: 'Kitchen Co' });
  const page = await visitor(t);
  await page.goto('/?brand=KITCHEN+co');
  await page.locator('.sales').getByText('Whisk').waitFor();
});
