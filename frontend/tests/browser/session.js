// A session can end under any page. The page offers sign-in, and loses nothing.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  confirm,
  fillIn,
  press,
  see,
  visitor,
  wake,
} from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  ADDRESS,
  addStock,
  at,
  buy,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  registeredBuyer,
  server,
  signedIn,
} from '../harness/shop.js';
import { signInWithPassword } from '../harness/sign-in.js';

/** @param {Awaited<ReturnType<typeof signedIn>>} user */
async function endSession({ api }) {
  await ok(api.DELETE('/sessions/current'));
  await eventually('the end of the session', async () => (await api.GET('/me')).error);
}

/** @param {Page} page @param {{ password: string }} user */
async function signInAgain(page, { password }) {
  const dialog = page.getByRole('dialog', { name: 'You have been signed out' });
  await fillIn(dialog, { Password: password });
  await press(dialog, 'Sign in');
  await dialog.waitFor({ state: 'detached' });
}

/** @param {import('node:test').TestContext} t */
async function inLine(t) {
  const sale = await newSale({ waiting_list: true });
  await orderIn(await newBuyer(), sale);
  const buyer = await registeredBuyer();
  await ok(merchant.PATCH('/admin/accounts/{id}', { ...at(buyer), body: { verified: true } }));
  await eventually('the verification', async () => (await ok(buyer.api.GET('/me'))).verified);
  await buy(buyer, sale, { join_line: true });
  const page = await visitor(t, buyer);
  await page.goto(`/sales/${sale.id}`);
  await see(page, 'You are number 1 in line');
  return { sale, buyer, page };
}

test('a waiter whose session ends is shown no stale place, and finds the win on signing in', async (t) => {
  const { sale, buyer, page } = await inLine(t);
  await endSession(buyer);
  await addStock(sale, 1);
  await see(page, 'Sign in again to see where you stand');
  await assertAbsent(page, 'number 1 in line');
  await press(page, 'Sign in again');
  await assertAccessible(page);
  await signInAgain(page, buyer);
  await see(page, 'It’s yours!');
});

test('leaving the line with an ended session asks to sign in, and then works', async (t) => {
  const { buyer, page } = await inLine(t);
  await press(page, 'Leave the line');
  await endSession(buyer);
  await press(page.getByRole('dialog'), 'Leave the line');
  await signInAgain(page, buyer);
  await confirm(page, 'Leave the line');
  await see(page, 'You left the line');
});

test('a typed address outlasts the session, and a sign-in in another tab serves this one', async (t) => {
  const buyer = await registeredBuyer();
  const order = await orderIn(buyer, await newSale());
  const page = await visitor(t, buyer);
  await page.goto(`/orders/${order.id}`);
  await page.getByLabel('Country or region').selectOption('US');
  await page.getByRole('combobox', { name: 'State' }).selectOption(ADDRESS.region);
  await fillIn(page, {
    'Full name': 'Recipient',
    Phone: ADDRESS.phone,
    City: ADDRESS.city,
    'Street address': ADDRESS.line1,
    'ZIP code': ADDRESS.postal_code,
  });
  await page.getByRole('combobox', { name: 'State' }).selectOption(ADDRESS.region);
  await endSession(buyer);
  await wake(page);
  await page.getByText('You have been signed out').waitFor();

  const other = await page.context().newPage();
  await other.goto('/orders');
  await signInWithPassword(other, buyer);
  await page.getByText('You have been signed out').waitFor({ state: 'detached' });
  await press(page, 'Pay $49');
  await see(page, 'No money moves');

  await other.goto('/account');
  await press(other, 'Sign out');
  await page.waitForURL('/sign-in?*');
});

test('the console keeps a half-written product through an ended session', async (t) => {
  const administrator = await signedIn(server.admin);
  const page = await visitor(t, administrator);
  await page.goto('/admin/products/new');
  await fillIn(page, { Name: 'Lantern', 'List price': '20', Description: 'Long to type.' });
  await endSession(administrator);
  await press(page, 'Save');
  await signInAgain(page, server.admin);
  await press(page, 'Save');
  await page.getByRole('heading', { name: 'Lantern' }).waitFor();
  assert.equal(await page.getByLabel('Description').inputValue(), 'Long to type.');
});
