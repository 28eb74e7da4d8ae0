// Each of these sales would allow a second purchase, so only the page can prevent one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buyerAtSale, press, see } from '../harness/browser.js';
import { purchasesOf, server } from '../harness/shop.js';

/** @param {import('node:test').TestContext} t */
async function atSale(t) {
  const { sale, buyer, page } = await buyerAtSale(t, { total_stock: 5, per_buyer_limit: 5 });
  async function assertOneWin() {
    await see(page, /Pay by/);
    assert.deepEqual(
      (await purchasesOf(buyer, sale)).map(({ status }) => status),
      ['won'],
    );
  }
  return { sale, page, assertOneWin };
}

test('a double tap, a second tab and a reload while queued all find one purchase', async (t) => {
  const { sale, page, assertOneWin } = await atSale(t);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByRole('button', { name: 'Buy now', disabled: false }).waitFor();
  const release = await server.lockSale(sale.id);
  t.after(release);
  await page.getByRole('button', { name: 'Buy now' }).dblclick();
  await see(page, 'You are in the queue');
  await see(other, 'You are in the queue');
  await page.reload();
  await see(page, 'You are in the queue');
  release();
  await see(other, 'It’s yours!');
  await assertOneWin();
});

test('answers lost on the way back are asked for again, and make one purchase', async (t) => {
  const { page, assertOneWin } = await atSale(t);
  for (const url of ['**/passes', '**/buy/*']) {
    await page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  }
  await press(page, 'Buy now');
  await assertOneWin();
});

test('a reload during a dropped connection finishes the same try', async (t) => {
  const { page, assertOneWin } = await atSale(t);
  await page.route('**/buy/*', (route) => route.abort());
  await press(page, 'Buy now');
  await see(page, 'Trying again');
  const url = page.url();
  await page.goto('/orders');
  await page.unrouteAll();
  await page.goto(url);
  await assertOneWin();
});

test('a try cut off before it had a pass is reported after the reload', async (t) => {
  const { page, assertOneWin } = await atSale(t);
  await page.route('**/passes', () => {}, { times: 1 });
  await Promise.all([page.waitForRequest('**/passes'), press(page, 'Buy now')]);
  await page.reload();
  await see(page, 'was cut off before it reached the shop. Nothing was bought.');
  await press(page, 'Buy now');
  await assertOneWin();
});
