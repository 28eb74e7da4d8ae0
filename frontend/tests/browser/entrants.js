import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  confirm,
  consoleTab,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  ADDRESS,
  at,
  buy,
  lobbyTerms,
  markPaid,
  newBuyer,
  newSale,
  ok,
  orderIn,
  ordersOf,
  ship,
  startNow,
} from '../harness/shop.js';

test('entrants are counted, searched and exported, and an exclusion is told and shown in the draw', async (t) => {
  const variants = ['Small', 'Large'].map((name) => ({ name, total_stock: 1 }));
  const sale = await newSale({ ...lobbyTerms(), variants });
  const [small, large] = sale.variants.map(({ id }) => ({ variant_id: id }));
  const suspect = await newBuyer('Suspect');
  const entry = await buy(suspect, sale, small);
  await buy(await newBuyer('Second'), sale, small);
  await buy(await newBuyer('Third'), sale, large);

  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}`);
  await follow(office, 'See who is in');
  await see(office, /^Small2 waiting for 1 unit$/);
  await office.getByLabel('Size or colour').selectOption('Small');
  await office.getByRole('row', { name: 'Third' }).waitFor({ state: 'detached' });
  await office.getByRole('searchbox').fill('susp');
  await press(office, 'Search');
  await office.locator('a[href*="q=susp"][href*=".csv"]').waitFor();
  const [download] = await Promise.all([
    office.waitForEvent('download'),
    follow(office, 'Export as CSV'),
  ]);
  assert.match(await readFile(await download.path(), 'utf8'), /^.*\r?\n.*Small.*Suspect\r?\n$/);
  await press(office, 'Exclude');
  await confirm(office, 'Exclude');
  await office.getByRole('row', { name: /Suspect.*Excluded/ }).waitFor();

  const page = await visitor(t, suspect);
  await page.goto(`/sales/${sale.id}`);
  await see(page, 'The shop has excluded you');
  await assertAbsent(page, 'Enter the lobby');
  const rank = (await startNow(sale)).find(({ purchase_id }) => purchase_id === entry.id)?.rank;
  await seeOnReturn(page, 'Recompute the draw');
  await press(page, 'Recompute the draw in this browser');
  await see(page, `excluded one entry before the draw, at rank ${rank}.`);
});

test('winners who share an address are grouped, and excluding them settles each order', async (t) => {
  const sale = await newSale({ total_stock: 4, waiting_list: true });
  const buyers = [];
  for (const nickname of ['Unpaid', 'Prepaid', 'Sent', 'Flatmate']) {
    const buyer = await newBuyer(nickname);
    const order = await orderIn(buyer, sale);
    await ok(buyer.api.PUT('/orders/{id}/address', { ...at(order), body: ADDRESS }));
    if (nickname === 'Prepaid' || nickname === 'Sent') await markPaid(order);
    if (nickname === 'Sent') await ship(order);
    buyers.push(buyer);
  }
  const waiter = await newBuyer();
  await buy(waiter, sale, { join_line: true });

  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}/entrants`);
  await follow(office, 'Find shared details');
  await see(office, 'They share a delivery address: 1 Example Street');
  await see(office, 'This only flags');
  await press(office, 'Exclude the group…');
  const dialog = office.getByRole('dialog');
  await dialog.getByText('A paid order is refunded in full').waitFor();
  await dialog.getByText('One entry is left out').waitFor();
  await assertAccessible(office);
  await dialog.getByLabel('Flatmate').uncheck();
  await confirm(office, 'Exclude');
  await see(office, '2 entries');
  const statuses = await Promise.all(
    buyers.map(async (buyer) => (await ordersOf(buyer))[0]?.status),
  );
  assert.deepEqual(statuses, ['cancelled', 'refunded', 'shipped', 'unpaid']);
  await eventually('the waiter’s order', async () => (await ordersOf(waiter))[0]);
});
