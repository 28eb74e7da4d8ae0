// Rates from the console to the buyer's total, and the address form of each country.

/** @import { Page } from 'playwright-core' */
/** @import { TestContext } from 'node:test' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  confirm,
  consoleTab,
  fillIn,
  press,
  see,
  visitor,
} from '../harness/browser.js';
import {
  at,
  markPaid,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  ordersOf,
} from '../harness/shop.js';

const shipping_rates = [
  { countries: ['US'], fee: 0 },
  { countries: ['QA'], fee: 500 },
  { countries: ['CN'], fee: 900 },
];

/** @param {Page} page @param {string} label @param {string} option */
const choose = (page, label, option) =>
  page.getByRole('combobox', { name: label, exact: true }).last().selectOption(option);

/** @param {TestContext} t @param {Parameters<typeof newSale>[0]} [terms] */
async function atAddressForm(t, terms) {
  const [sale, buyer] = [await newSale({ shipping_rates, ...terms }), await newBuyer()];
  const [page, order] = await Promise.all([visitor(t, buyer), orderIn(buyer, sale)]);
  await page.goto(`/orders/${order.id}`);
  await fillIn(page, { 'Full name': 'Recipient', Phone: '+1 415 555 0123' });
  return { buyer, order, page };
}

test('shipping rates made in the console are shown before a buyer enters', async (t) => {
  const sale = await newSale({ shipping_fee: 700 });
  const stored = () => ok(merchant.GET('/admin/sales/{id}', at(sale)));
  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}/edit`);
  await choose(office, 'Ships to', 'chosen');
  await choose(office, 'Add a country', 'DE');
  await fillIn(office, { 'Shipping fee': '0' });
  await press(office, 'Add a rate');
  await choose(office, 'Add a country', 'eu');
  await press(office, 'Remove Malta');
  await fillIn(office, { 'Shipping fee': '12.50' });
  await assertAccessible(office);
  await press(office, 'Save');
  await office.waitForURL(`/admin/sales/${sale.id}`);
  const rates = (await stored()).shipping_rates?.map((rate) => [rate.countries.length, rate.fee]);
  assert.deepEqual(rates, [
    [1, 0],
    [25, 1250],
  ]);

  const page = await visitor(t);
  await page.goto(`/sales/${sale.id}`);
  for (const words of ['Ships only to 26 countries', 'Germany', '$12.50']) await see(page, words);

  await office.goto(`/admin/sales/${sale.id}/edit`);
  await office.getByLabel('Needs a delivery address').uncheck();
  await press(office, 'Save');
  await office.waitForURL(`/admin/sales/${sale.id}`);
  const { shipping_fee, shipping_rates: left } = await stored();
  assert.deepEqual([shipping_fee, left], [0, undefined]);
});

test('the shipping form and the total follow the country', async (t) => {
  const { buyer, order, page } = await atAddressForm(t);
  await see(page, 'from $49');
  await choose(page, 'Country or region', 'QA');
  await see(page, 'Pay $54');
  await page.locator('[name=postal_code]').waitFor({ state: 'detached' });

  await choose(page, 'Country or region', 'CN');
  await choose(page, 'Province', 'Zhejiang Sheng');
  await choose(page, 'City', '杭州市');
  await choose(page, 'District (optional)', '西湖区');
  await fillIn(page, { 'Street address': '文三路 1 号' });
  await assertAccessible(page);
  await press(page, 'Pay $58');
  await see(page, 'No money moves');
  const [saved] = await ordersOf(buyer);
  assert.deepEqual([saved?.address?.region, saved?.address?.district], ['浙江省', '西湖区']);

  await page.goto(`/orders/${order.id}`);
  await see(page, `${saved?.number}`);
  await press(page, 'Change the address');
  await choose(page, 'Country or region', 'QA');
  await confirm(page, 'Save', { 'Street address': '1 Example Street', City: 'Doha' });
  await see(page, 'Pay $54');
  await markPaid(order);
  await page.reload();
  await press(page, 'Change the address');
  await page.getByRole('option', { name: 'United States' }).waitFor({ state: 'attached' });
  assert.equal(await page.getByRole('option', { name: 'China' }).count(), 0);
});

test('a doubted shipping address is confirmed, and the merchant finds it by its number', async (t) => {
  const { buyer, page } = await atAddressForm(t, { price: 0 });
  await choose(page, 'Country or region', 'US');
  await choose(page, 'State', 'NY');
  await fillIn(page, { 'Street address': '1 Example Street', City: 'Albany', 'ZIP code': '94103' });
  await press(page, 'Save the address');
  await see(page, 'This code belongs to another');
  await choose(page, 'State', 'NJ');
  await page.getByLabel('This address is correct').waitFor({ state: 'detached' });
  await press(page, 'Save the address');
  await page.getByLabel('This address is correct').check();
  await press(page, 'Save the address');
  await see(page, 'The shop has your order');

  const [order] = await ordersOf(buyer);
  assert.equal(order?.address?.region, 'NJ');
  const office = await consoleTab(t);
  await office.goto(`/admin/orders?q=${order?.number.replace('-', '')}`);
  await see(office, `${order?.number}`);
  await office.getByRole('table').getByRole('link').first().click();
  await see(office, 'The buyer confirmed this address');
});
