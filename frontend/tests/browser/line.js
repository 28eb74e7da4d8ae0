import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, confirm, press, see, visitor } from '../harness/browser.js';
import {
  at,
  buy,
  fromNow,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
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
  await ok(
    merchant.POST('/admin/sales/{id}/stock-adjustments', { ...at(sale), body: { delta: 1 } }),
  );
  await see(page, 'It’s yours!');
});
