import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAccessible,
  challengeSolver,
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
import { at, fromNow, merchant, newBuyer, newSale, ok, orderIn, server } from '../harness/shop.js';
import { askForCode, LOGIN } from '../harness/sign-in.js';

test('a merchant publishes a sale, a new buyer wins and pays, and the merchant ships', async (t) => {
  const office = await visitor(t, undefined, {
    viewport: { width: 1280, height: 800 },
    timezoneId: 'UTC',
  });
  await office.goto('/admin/products/new');
  await fillIn(office, {
    'Mobile number or e-mail': server.admin.login,
    Password: server.admin.password,
  });
  await press(office, 'Sign in');
  await fillIn(office, { Name: 'Trail shoe', 'List price': '1,299' });
  await office.getByLabel('Currency').selectOption('USD');
  await press(office, 'Save');
  await follow(office, 'New sale');
  await fillIn(office, { 'Sale price': '$899.5', Starts: fromNow(600).slice(0, 16) });
  for (const size of ['41', '42']) {
    await press(office, 'Add a size or colour');
    await fillIn(office, { 'Size or colour': size, Units: '2' });
  }
  await office.getByRole('radio', { name: 'First come' }).check();
  await press(office, 'Save as a draft');
  const [preview] = await Promise.all([office.waitForEvent('popup'), follow(office, 'Preview')]);
  await see(preview, 'This is a preview');
  await see(preview, '$899.50');
  await preview.close();
  await press(office, 'Publish');
  await confirm(office, 'Publish');
  const sale = { id: office.url().split('/').at(-1) ?? '' };

  const phone = await visitor(t);
  const solve = challengeSolver(phone);
  await phone.goto('/');
  await follow(phone, 'Trail shoe');
  await phone.getByRole('radio', { name: '42' }).check();
  await press(phone, 'Sign in to take part');
  await fillIn(phone, { [LOGIN]: '138 0013 8123' });
  await phone.getByLabel('Country of this number').selectOption('CN');
  await fillIn(phone, { Code: await askForCode(phone, '+8613800138123') });
  await press(phone, 'Sign in');
  await phone.getByRole('button', { name: 'Not started yet', disabled: true }).waitFor();
  assert.ok(await phone.getByRole('radio', { name: '42' }).isChecked());

  await ok(merchant.PATCH('/admin/sales/{id}', { ...at(sale), body: { starts_at: fromNow(4) } }));
  await phone.reload();
  await fillIn(phone, { 'Type the answer to the sum': await solve() });
  await press(phone, 'Buy now');
  await follow(phone, 'Check out');
  await phone.getByLabel('Country or region').selectOption('CN');
  await phone.getByRole('combobox', { name: 'Province' }).selectOption('Zhejiang Sheng');
  await phone.getByRole('combobox', { name: 'City' }).selectOption('杭州市');
  await fillIn(phone, {
    'Full name': 'Recipient',
    Phone: '13800138123',
    'Street address': '示例路 1 号',
  });
  await press(phone, 'Pay $899.50');
  await press(phone, 'Try a declined payment');
  await see(phone, 'left to pay');
  await press(phone, 'Pay $899.50');
  await see(phone, 'No money moves');
  await press(phone, 'Pay $899.50');
  await see(phone, 'The shop has your order');

  await office.locator('.tiles').getByText('$899.50').waitFor();
  await follow(office, 'See the orders');
  await office.getByRole('row').getByRole('link', { name: 'Trail shoe' }).click();
  await see(office, '示例路 1 号');
  await see(office, '42 · Qty 1');
  await press(office, 'Ship');
  await confirm(office, 'Ship', { Carrier: 'Post', 'Tracking number': 'TRACK-123' });

  await seeOnReturn(phone, 'TRACK-123');
  await press(phone, 'Confirm receipt');
  await confirm(phone, 'Confirm receipt');
  await see(phone, 'You have confirmed that it arrived');
  assert.ok((await ok(merchant.GET('/admin/sales/{id}/audit', at(sale)))).ok);
});

test('a second buyer loses, sees the unit come back after a cancel, and wins it', async (t) => {
  const sale = await newSale({ requires_shipping: false });
  const second = await visitor(t, await newBuyer());
  const rival = await newBuyer();
  let order = { id: '' };
  // The rival gets in between this buyer's pass and its use.
  await second.route(
    '**/buy/*',
    async (route) => {
      order = await orderIn(rival, sale);
      await route.continue();
    },
    { times: 1 },
  );
  await second.goto(`/sales/${sale.id}`);
  await press(second, 'Buy now');
  await see(second, 'Others got there first');
  await see(second, 'All held, some may come back');

  const first = await visitor(t, rival);
  await first.goto(`/orders/${order.id}`);
  await press(first, 'Cancel the order');
  await confirm(first, 'Cancel the order');

  await seeOnReturn(second, '1 of 1 left');
  await press(second, 'Buy now');
  await follow(second, 'Check out');
  await press(second, 'Pay $49');
  await see(second, 'No money moves');
  await press(second, 'Pay $49');
  await see(second, 'The shop has your order');
  await first.goto(`/sales/${sale.id}`);
  await first.getByRole('button', { name: 'Sold out', disabled: true }).waitFor();
});

test('buying works by keyboard alone, with spoken digits, and the verdict is announced', async (t) => {
  const variants = [
    { name: 'Small', total_stock: 1 },
    { name: 'Large', total_stock: 1 },
  ];
  const sale = await newSale({ variants, challenge_policy: 'always' });
  const page = await visitor(t, await newBuyer());
  const solve = challengeSolver(page);
  /** @param {import('playwright-core').Locator} control */
  const tabTo = (control, key = 'Tab') =>
    eventually('the focus', async () => {
      await page.keyboard.press(key);
      return control.evaluate((element) => element === document.activeElement);
    });
  await page.goto(`/sales/${sale.id}`);
  await solve();
  await assertAccessible(page);
  await tabTo(page.getByRole('radio', { name: 'Small' }));
  await page.keyboard.press('ArrowRight');
  await tabTo(page.locator('#answer'));
  await page.keyboard.type('0\n');
  await page.getByRole('alert').getByText('That answer was wrong').waitFor();
  await solve();

  await tabTo(page.getByRole('button', { name: 'Listen instead' }));
  await page.keyboard.press('Enter');
  await page.waitForFunction(() => (document.querySelector('audio')?.duration ?? 0) > 1);
  await tabTo(page.getByLabel('Type the digits that you hear'), 'Shift+Tab');
  await page.keyboard.type(`${await solve()}\n`);
  await page
    .locator('[aria-live]')
    .getByText(/It’s yours! Pay by/)
    .waitFor({ state: 'attached' });
  await assertAccessible(page);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await see(page, 'Large · Qty 1');
});

test('the sale page follows a pause, an expired order and the end by itself', async (t) => {
  const sale = await newSale({ payment_window_seconds: 1 });
  const page = await visitor(t, await newBuyer());
  await page.goto(`/sales/${sale.id}`);
  await press(page, 'Buy now');
  await see(page, 'was not paid for in time');
  await page.getByRole('button', { name: 'Buy now', disabled: false }).waitFor();
  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}`);
  await press(office, 'Pause');
  await page.getByRole('button', { name: 'Paused', disabled: true }).waitFor();
  await press(office, 'End now');
  await confirm(office, 'End now');
  await see(page, 'This sale has ended');
});

test('a challenge appears only once the server finds the address suspicious', async (t) => {
  const sale = await newSale({ challenge_policy: 'when_suspicious' });
  const page = await visitor(t, await newBuyer());
  const solve = challengeSolver(page);
  await page.goto(`/sales/${sale.id}`);
  await page.getByRole('button', { name: 'Buy now', disabled: false }).waitFor();
  assert.ok(await page.locator('#answer').isHidden());
  await eventually('suspicion', async () => {
    const { error } = await (await newBuyer()).api.POST('/sales/{id}/passes', {
      ...at(sale),
      body: {},
    });
    return error?.code === 'challenge_required';
  });
  await press(page, 'Buy now');
  await fillIn(page, { 'Type the answer to the sum': await solve() });
  await press(page, 'Buy now');
  await see(page, 'It’s yours!');
});
