// What an order's pages say is what has happened to it.

/** @import { TestContext } from 'node:test' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAbsent,
  buyerAtSale,
  fillIn,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import {
  ADDRESS,
  at,
  markPaid,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  server,
  ship,
} from '../harness/shop.js';

/** @param {TestContext} t @param {Parameters<typeof newSale>[0]} [terms] */
async function atOrder(t, terms) {
  const [sale, buyer] = [await newSale({ requires_shipping: false, ...terms }), await newBuyer()];
  const page = await visitor(t, buyer);
  const order = await orderIn(buyer, sale);
  await page.goto(`/orders/${order.id}`);
  return { sale, buyer, order, page };
}

test('the pay page counts down, and both it and the order follow expiry', async (t) => {
  const { sale, order, page } = await atOrder(t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await press(other, 'Pay $49');
  await see(other, 'No money moves');
  await see(other, /\d\d:\d\d left to pay/);
  await server.sql(`update orders set pay_by = now() where id = '${order.id}'`);
  for (const tab of [page, other]) {
    await see(tab, /was not paid for in time.* Nothing was charged\./);
    await assertAbsent(tab, 'Pay $49');
  }
  assert.match(await page.title(), /^Expired/);
  await follow(page, 'Back to the sale');
  await page.waitForURL(`/sales/${sale.id}`);
});

test('a buyer back from a provider sees that the payment is being confirmed', async (t) => {
  // The merchant's checkout here is a file of the shop's, since a test may leave for no other host.
  const { order, page } = await atOrder(t, { checkout_url: `${server.origin}/api/v1/time` });
  async function payAndReturn() {
    await press(page, 'Pay $49');
    await page.waitForURL('**/api/v1/time?*');
    await page.goto(new URL(page.url()).searchParams.get('return_url') ?? '');
    await see(page, 'Confirming your payment');
    await assertAbsent(page, 'Pay $49');
  }
  await payAndReturn();
  await press(page, 'I have not paid');
  await payAndReturn();
  await markPaid(order);
  await see(page, 'The shop has your order');
});

test('an order with no address follows shipping, shows its tracking and owns up to an automatic receipt', async (t) => {
  const { order, page } = await atOrder(t);
  await markPaid(order);
  await ship(order);
  await seeOnReturn(page, 'TRACK-9');
  await server.sql(
    `update orders set status_at = now() - interval '1 year' where id = '${order.id}'`,
  );
  await seeOnReturn(page, 'marked as received automatically');
  await assertAbsent(page, 'You have confirmed');
});

test('a refund that is pending or has failed is not called done', async (t) => {
  const { sale, order, page } = await atOrder(t);
  await markPaid(order);
  await ok(merchant.POST('/admin/orders/{id}/refund', { ...at(order), body: {} }));
  await seeOnReturn(page, 'The shop returns the money to you directly');
  for (const [status, words] of Object.entries({
    pending: 'is not complete yet',
    failed: 'you have not had your money back',
  })) {
    await server.sql(`update refunds set status = '${status}' where order_id = '${order.id}'`);
    await seeOnReturn(page, words);
  }
  for (const path of ['/orders', `/sales/${sale.id}`]) {
    await page.goto(path);
    await see(page, 'Refund failed');
    await assertAbsent(page, 'Refunded');
  }
});

test('a free win asks for an address', async (t) => {
  const { page } = await buyerAtSale(t, { price: 0 });
  await press(page, 'Buy now');
  await follow(page, 'Give a delivery address');
  await page.getByLabel('Country or region').selectOption('US');
  await page.getByRole('combobox', { name: 'State' }).selectOption(ADDRESS.region);
  await fillIn(page, {
    'Full name': 'Recipient',
    Phone: ADDRESS.phone,
    City: ADDRESS.city,
    'Street address': ADDRESS.line1,
    'ZIP code': ADDRESS.postal_code,
  });
  await press(page, 'Save the address');
  await see(page, 'The shop has your order');
});

test('changing the address of an order that has just shipped says so', async (t) => {
  const { buyer, order, page } = await atOrder(t, { requires_shipping: true });
  await ok(buyer.api.PUT('/orders/{id}/address', { ...at(order), body: ADDRESS }));
  await markPaid(order);
  await page.reload();
  await press(page, 'Change the address');
  await ship(order);
  await press(page.getByRole('dialog'), 'Save');
  await page.getByRole('dialog').getByText('This order has already shipped.').waitFor();
});
