// A buyer gets the order and the price that they meant, and is told truly why when they do not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAbsent,
  buyerAtSale,
  challengeSolver,
  enabled,
  fillIn,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  at,
  buy,
  editSale,
  fromNow,
  newBuyer,
  newSale,
  ok,
  orderIn,
  ordersOf,
  registeredBuyer,
} from '../harness/shop.js';
import { signInWithPassword } from '../harness/sign-in.js';

test('tapping on through a quick win buys once, and buying more is a step of its own', async (t) => {
  const { buyer, page } = await buyerAtSale(t, { total_stock: 5, per_buyer_limit: 2 });
  await enabled(page, 'Buy now');
  // The worst place for a finger: every tap lands on whichever button would lead to another order.
  const tapping = await page.evaluateHandle(() =>
    setInterval(() => {
      const button = [...document.querySelectorAll('button')].find((it) =>
        /^Buy/.test(it.textContent),
      );
      dispatchEvent(new PointerEvent('pointerdown'));
      button?.click();
    }, 200),
  );
  await see(page, 'Check out');
  for (let taps = 0; taps < 6; taps++) {
    await page.evaluate(() => new Promise((tapped) => addEventListener('pointerdown', tapped)));
  }
  await tapping.evaluate((timer) => clearInterval(timer));
  assert.equal(await page.locator('main form').count(), 0);

  await press(page, 'Buy more');
  assert.deepEqual(await page.getByLabel('Quantity').locator('option').allTextContents(), ['1']);
  assert.equal((await ordersOf(buyer)).length, 1);
  await press(page, 'Buy now');
  await page.getByText('Check out').nth(1).waitFor();
  await assertAbsent(page, /Buy (now|more)/);
  assert.equal((await ordersOf(buyer)).length, 2);
});

test('a price raised behind the page is refused, and asked about with the answer kept', async (t) => {
  const [sale, buyer] = [await newSale({ challenge_policy: 'always' }), await newBuyer()];
  const page = await visitor(t, buyer);
  const solve = challengeSolver(page);
  await page.goto(`/sales/${sale.id}`);
  await fillIn(page, { 'Type the answer to the sum': await solve() });
  await page.route(
    '**/passes',
    async (route) => {
      await editSale(sale, { price: 8900 });
      await eventually(
        'the new price',
        async () => (await ok(buyer.api.GET('/sales/{id}', at(sale)))).price === 8900,
      );
      await route.continue();
    },
    { times: 1 },
  );
  await press(page, 'Buy now');
  await see(page, 'The price has gone up from $49 to $89');
  await page.getByRole('button', { name: 'Buy now', disabled: true }).click({ force: true });
  assert.deepEqual(await ordersOf(buyer), []);

  await press(page, 'Accept $89');
  await press(page, 'Buy now');
  await see(page, 'Check out');
  assert.deepEqual(
    (await ordersOf(buyer)).map(({ total }) => total),
    [8900],
  );
});

test('a cut is followed at once, and a rise that the page sees must be accepted', async (t) => {
  const { sale, page } = await buyerAtSale(t);
  await enabled(page, 'Buy now');
  await editSale(sale, { price: 2900 });
  await seeOnReturn(page, 'Total $29');
  await enabled(page, 'Buy now');
  await editSale(sale, { price: 3900 });
  await seeOnReturn(page, 'The price has gone up from $29 to $39');
});

test('the size and the quantity survive signing in, and the total includes shipping', async (t) => {
  const variants = ['41', '42'].map((name) => ({ name, total_stock: 5 }));
  const sale = await newSale({ variants, per_buyer_limit: 3, shipping_fee: 550 });
  const buyer = await registeredBuyer();
  const page = await visitor(t);
  await page.goto(`/sales/${sale.id}`);
  await page.getByRole('radio', { name: '42' }).check();
  await page.getByLabel('Quantity').selectOption('2');
  await see(page, 'Total $103.50 with $5.50 shipping');
  await page.getByRole('link', { name: 'Sign in' }).click();
  await signInWithPassword(page, buyer);
  await press(page, 'Buy now');
  await see(page, 'Check out');
  assert.deepEqual(
    (await ordersOf(buyer)).map((order) => [order.variant_name, order.quantity, order.total]),
    [['42', 2, 10350]],
  );
});

test('a refusal says how many more are allowed, or that two orders lapsed', async (t) => {
  const { sale, buyer, page } = await buyerAtSale(t, { total_stock: 9, per_buyer_limit: 3 });
  await page.getByLabel('Quantity').selectOption('2');
  await enabled(page, 'Buy now');
  await buy(buyer, sale, { quantity: 2 });
  await press(page, 'Buy now');
  await see(page, 'This sale’s limit allows you only 1 more.');

  const lapsed = await buyerAtSale(t);
  for (let lapses = 0; lapses < 2; lapses++) {
    const order = await orderIn(lapsed.buyer, lapsed.sale);
    await ok(lapsed.buyer.api.POST('/orders/{id}/cancel', at(order)));
    const free = async () => (await ok(buyer.api.GET('/sales/{id}', at(lapsed.sale)))).available;
    await eventually('the unit', free);
  }
  await lapsed.page.reload();
  await press(lapsed.page, 'Buy now');
  await see(lapsed.page, 'Two of your orders in this sale expired or were cancelled');
});

test('during the countdown a small phone shows the sizes, the quantity and the challenge', async (t) => {
  const variants = ['40', '41', '42', '43', '44', '45'].map((name) => ({ name, total_stock: 5 }));
  const { page } = await buyerAtSale(
    t,
    { variants, per_buyer_limit: 2, challenge_policy: 'always', starts_at: fromNow(85) },
    { viewport: { width: 375, height: 600 } },
  );
  await page.locator('.challenge img').waitFor();
  const covered = () =>
    page
      .locator('.buying')
      .locator('input:not([type=hidden]), select, img, .button')
      .evaluateAll(
        (controls) =>
          controls.filter((control) => {
            const { x, y, width, height } = control.getBoundingClientRect();
            return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
          }).length,
      );
  await eventually('every control to be in sight', async () => (await covered()) === 0);
});
