import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  buyerAtSale,
  confirm,
  consoleTab,
  fillIn,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  addStock,
  at,
  buy,
  editSale,
  fromNow,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  ordersOf,
  purchasesOf,
} from '../harness/shop.js';

test('a buyer enters a draw, is told the result, and recomputes it', async (t) => {
  const sale = await newSale({ mode: 'draw', draw_at: fromNow(1800), total_stock: 2 });
  const buyer = await newBuyer();
  const page = await visitor(t, buyer);
  await page.goto(`/sales/${sale.id}`);
  await see(page, (await ok(merchant.GET('/sales/{id}/draw', at(sale)))).commitment);
  await press(page, 'Enter the draw');
  await see(page, 'You are in the draw');
  for (let others = 0; others < 5; others++) await buy(await newBuyer(), sale);
  await ok(merchant.PATCH('/admin/sales/{id}', { ...at(sale), body: { draw_at: fromNow(2) } }));

  await press(page, 'Recompute the draw in this browser');
  await see(page, 'gives all 6 entries their published ranks');
  const [entry] = await purchasesOf(buyer, sale);
  const { items } = await ok(merchant.GET('/sales/{id}/draw/entries', at(sale)));
  const rank = items.find(({ purchase_id }) => purchase_id === entry?.id)?.rank;
  assert.ok(rank);
  await see(page, `drawn at rank ${rank}.`);
  await see(page, rank <= 2 ? 'It’s yours!' : `You are number ${rank - 2} in line`);
  await assertAccessible(page);
});

test('a buyer joins a waiting list, leaves, joins again, moves up and wins', async (t) => {
  const sale = await newSale({ waiting_list: true });
  const holder = await newBuyer();
  const order = await orderIn(holder, sale);
  await buy(await newBuyer(), sale, { join_line: true });
  const page = await visitor(t, await newBuyer());
  await page.goto(`/sales/${sale.id}`);
  await press(page, 'Join the waiting list');
  await see(page, 'You are number 2 in line');
  await press(page, 'Leave the line');
  await confirm(page, 'Leave the line');
  await see(page, 'You left the line');
  await press(page, 'Join the waiting list');
  await see(page, 'You are number 2 in line');

  await ok(holder.api.POST('/orders/{id}/cancel', at(order)));
  await see(page, 'You are number 1 in line');
  await addStock(sale, 1);
  await see(page, 'It’s yours!');
});

test('a draw offers no entry that its stock could never fill', async (t) => {
  const variants = [0, 1, 5].map((total_stock) => ({ name: `Has ${total_stock}`, total_stock }));
  const { page } = await buyerAtSale(t, {
    mode: 'draw',
    draw_at: fromNow(1800),
    per_buyer_limit: 2,
    variants,
  });
  await page.getByRole('radio', { name: 'Has 0', disabled: true }).waitFor();
  for (const [name, quantities] of Object.entries({ 'Has 5': ['1', '2'], 'Has 1': ['1'] })) {
    await page.getByRole('radio', { name }).check();
    assert.deepEqual(
      await page.getByLabel('Quantity').locator('option').allTextContents(),
      quantities,
    );
  }
});

test('a draw’s loser is told that it was held, and keeps their rank after buying again', async (t) => {
  const sale = await newSale({ mode: 'draw', draw_at: fromNow(1800) });
  const entrants = [await newBuyer(), await newBuyer()];
  const entries = await Promise.all(entrants.map((entrant) => buy(entrant, sale)));
  await editSale(sale, { draw_at: fromNow(1) });
  const drawn = async () => (await ok(merchant.GET('/sales/{id}/draw/entries', at(sale)))).items[1];
  const second = await eventually('the draw', drawn);
  const page = await visitor(t, entrants[entries.findIndex(({ id }) => id === second.purchase_id)]);
  await page.goto(`/sales/${sale.id}`);
  await see(page, /The draw was held on .*, and its units went to other entries/);

  await press(page, 'Leave the line');
  await confirm(page, 'Leave the line');
  await press(page, 'Join the waiting list');
  await see(page, 'You are number 1 in line');
  await press(page, 'Recompute the draw in this browser');
  await see(page, 'drawn at rank 2.');

  await ok(merchant.POST('/admin/sales/{id}/end', at(sale)));
  await seeOnReturn(page, /The draw was held on .* The sale ended before a unit reached you/);
});

test('an unpaid order and a place in line are both shown, on the sale and in the list', async (t) => {
  const variants = [
    { name: 'Small', total_stock: 2 },
    { name: 'Large', total_stock: 1 },
  ];
  const { sale, page } = await buyerAtSale(t, { variants, per_buyer_limit: 3, waiting_list: true });
  await buy(await newBuyer(), sale, { variant_id: sale.variants[1]?.id });
  await page.getByRole('radio', { name: 'Small' }).check();
  await page.getByLabel('Quantity').selectOption('2');
  await press(page, 'Buy now');
  await press(page, 'Buy more');
  await page.getByRole('radio', { name: 'Large' }).check();
  await press(page, 'Join the waiting list');
  await see(page, 'You are number 1 in line');

  /** @param {string} selector @param {RegExp} hasText */
  const shows = (selector, hasText) => page.locator(selector, { hasText }).waitFor();
  await page.reload();
  await shows('.standing .notice:first-child', /It’s yours!Small · Qty 2Pay by/);
  await shows('.standing .notice', /number 1 in lineLarge · Qty 1/);
  await page.getByRole('link', { name: 'Orders' }).click();
  await shows('li', /Small · Qty 2.*Awaiting payment.*left to pay/);
  await shows('li', /Large · Qty 1You are number 1 in line/);
});

test('the console confirms a cut while people wait, and a waiter then pays the lower price', async (t) => {
  const sale = await newSale({ waiting_list: true });
  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}`);
  await follow(office, 'Edit');
  await fillIn(office, { 'Sale price': '29' });
  await orderIn(await newBuyer(), sale);
  const waiter = await newBuyer();
  await buy(waiter, sale, { join_line: true });
  const read = () => ok(merchant.GET('/admin/sales/{id}', at(sale)));
  await eventually('the waiter', async () => (await read()).variants[0]?.waiters);

  await press(office, 'Save');
  await office.getByRole('dialog').getByText('One buyer is waiting').waitFor();
  await confirm(office, 'Cancel');
  assert.equal((await read()).price, 4900);
  await press(office, 'Save');
  await confirm(office, 'Cut the price');
  await see(office, 'Free units');
  await addStock(sale, 1);
  assert.equal(
    (await eventually('the order', async () => (await ordersOf(waiter))[0])).total,
    2900,
  );
});
