// Spreadsheets into the console.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, consoleTab, follow, press, see } from '../harness/browser.js';
import { paidOrder, readOrder } from '../harness/orders.js';
import { merchant, newSale, ok } from '../harness/shop.js';

/** @param {Page} page @param {string} text @param {BufferEncoding} [encoding] */
const choose = (page, text, encoding) =>
  page.setInputFiles('[type=file]', {
    name: 'file.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from(text, encoding),
  });

test('shipments are imported after their errors, their encoding and a preview', async (t) => {
  const order = await paidOrder(await newSale());
  const page = await consoleTab(t);
  await page.goto('/admin/orders');
  await follow(page, 'Import shipments');
  const [template] = await Promise.all([
    page.waitForEvent('download'),
    follow(page, 'Download the template'),
  ]);
  assert.equal(template.suggestedFilename(), 'shipments.xlsx');

  await choose(page, `Order;Tracking\n\n${order.number};3.4E+18\n`);
  const fault = page.getByRole('row', { name: 'has rounded this number' }).getByRole('cell');
  await fault.first().waitFor();
  assert.deepEqual((await fault.allInnerTexts()).slice(1), ['3', 'Tracking']);

  const file = `Order;Carrier;Tracking\n${order.number};Colis Privé;0042\n`;
  await choose(page, file, 'latin1');
  await page.getByLabel('The file’s encoding').selectOption('windows-1252');
  await see(page, 'Colis Privé');
  await assertAccessible(page);
  assert.equal((await readOrder(order)).status, 'paid');
  await press(page, 'Import 1 shipment');
  await see(page, '1 shipment was imported');
  const { status, carrier, tracking_number } = await readOrder(order);
  assert.deepEqual([status, carrier, tracking_number], ['shipped', 'Colis Privé', '0042']);

  await choose(page, file);
  await see(page, 'This file would change nothing');
});

test('sales are imported with their sizes, and an unknown column is named', async (t) => {
  const page = await consoleTab(t);
  await page.goto('/admin/imports/sales');
  const sale = 'Imported scarf,19.90,EUR,2099-03-04 10:00,2099-03-04 12:00';
  await choose(
    page,
    `Product,Price,Currency,Start,End,Size,Stock,Shelf\n${sale},S,2,A\n${sale},M,3,B\n`,
  );
  await see(page, 'are ignored: Shelf');
  await see(page, /Mar 4, 2099.*10:00/);
  await press(page, 'Create 1 sale');
  await see(page, '1 sale was created');
  await follow(page, 'Imported scarf');
  await page.waitForURL('/admin/sales/*');
  const path = { id: page.url().split('/').at(-1) ?? '' };
  const { price, variants } = await ok(merchant.GET('/admin/sales/{id}', { params: { path } }));
  assert.deepEqual([price, ...variants.map(({ name }) => name)], [1990, 'S', 'M']);
});
