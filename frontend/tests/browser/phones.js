// Numbers are read by a country that the buyer chose, and shown as they would write them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { consoleTab, fillIn, press, see, visitor } from '../harness/browser.js';
import { merchant, newBuyer, newSale, ok, orderIn, ordersOf } from '../harness/shop.js';
import { LOGIN } from '../harness/sign-in.js';

test('a number without a country code asks for its country, and an e-mail address does not', async (t) => {
  const page = await visitor(t);
  const country = page.getByLabel('Country of this number');
  await page.goto('/register');
  await fillIn(page, { [LOGIN]: '０１５１ ２３４５６７８９' });
  assert.equal(await country.inputValue(), (await ok(merchant.GET('/shop'))).phone_region ?? '');
  for (const login of ['12345@example.com', '＋49 151']) {
    await fillIn(page, { [LOGIN]: login });
    await country.waitFor({ state: 'detached' });
  }
  await fillIn(page, { [LOGIN]: '0151 23456789', Password: 'a long password' });
  await country.selectOption({ label: 'Germany +49' });
  await press(page, 'Create an account');
  await page.getByRole('link', { name: 'Account', exact: true }).click();
  await see(page, /^\+49 151\d? \d+$/);
});

test('an address presets no country, reads its phone by the chosen one, and isolates a Hebrew name', async (t) => {
  const buyer = await newBuyer();
  const order = await orderIn(buyer, await newSale());
  const page = await visitor(t, buyer);
  await page.goto(`/orders/${order.id}`);
  const country = page.getByLabel('Country or region');
  assert.equal(await country.inputValue(), '');
  await country.selectOption('US');
  await page.getByRole('combobox', { name: 'State' }).selectOption('CA');
  await fillIn(page, {
    'ZIP code': '94103',
    'Full name': 'נועה כהן',
    Phone: '(415) 555-0123',
    City: 'San Francisco',
    'Street address': '1 Example Street',
  });
  await press(page, 'Pay $49');
  await see(page, 'No money moves');
  assert.equal((await ordersOf(buyer))[0]?.address?.phone, '+14155550123');

  const office = await consoleTab(t);
  await Promise.all([page.goto(`/orders/${order.id}`), office.goto(`/admin/orders/${order.id}`)]);
  for (const tab of [page, office]) {
    const lefts = await tab.getByText(/^\+1 415.555.0123$/).evaluate(({ firstChild: text }) =>
      [...(text?.textContent ?? '')].map((_, place) => {
        const range = new Range();
        range.setStart(/** @type {Node} */ (text), place);
        range.setEnd(/** @type {Node} */ (text), place + 1);
        return range.getBoundingClientRect().left;
      }),
    );
    assert.deepEqual(
      lefts,
      lefts.toSorted((a, b) => a - b),
    );
  }
});

test('a Chinese page gives field errors in Chinese', async (t) => {
  const page = await visitor(t, undefined, { locale: 'zh-CN' });
  await page.goto('/register');
  for (const [login, words] of Object.entries({
    'mei@example': '邮箱地址无效',
    '+86 138': '号码无效',
  })) {
    await fillIn(page, { 手机号或邮箱: login, 密码: 'a long password' });
    await press(page, '注册账户');
    const fault = page.locator('.fault', { hasText: words });
    assert.doesNotMatch(await fault.innerText(), /[a-z]/i);
  }
});
