/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  confirm,
  consoleTab,
  fillIn,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import {
  at,
  fromNow,
  merchant,
  newBuyer,
  newSale,
  ok,
  registeredBuyer,
  signedIn,
} from '../harness/shop.js';
import { askForCode, LOGIN, signInWithCode } from '../harness/sign-in.js';

/** Presses the button, and types the code that the demo prints. @param {Page} page @param {string} login */
async function enterCode(page, login) {
  const code = await askForCode(page, login);
  await see(page, 'is on its way');
  // A phone often reloads the page while its owner reads the message.
  await page.reload();
  await fillIn(page, { Code: code });
}

test('a buyer verifies their login with a code, returns to the sale and asks for a reminder', async (t) => {
  const sale = await newSale({ require_verified: true, starts_at: fromNow(3000) });
  const buyer = await registeredBuyer();
  const page = await visitor(t, buyer);
  await page.goto(`/sales/${sale.id}`);
  await press(page, 'Verify your account to take part');
  await enterCode(page, buyer.login);
  await press(page, 'Verify');
  await press(page, 'Remind me');
  await see(page, 'Turn the reminder off');
  assert.deepEqual(await ok(buyer.api.GET('/sales/{id}/reminder', at(sale))), { requested: true });
});

test('a forgotten password is reset with a code, and the account stays the same even if it was unverified', async (t) => {
  for (const verified of [true, false]) {
    const { id, login } = await registeredBuyer();
    await ok(merchant.PATCH('/admin/accounts/{id}', { ...at({ id }), body: { verified } }));
    const page = await visitor(t);
    await page.goto('/account');
    await press(page, 'Use a password instead');
    await follow(page, 'Forgot your password?');
    await see(page, 'Reset your password');
    await fillIn(page, { [LOGIN]: login });
    await enterCode(page, login);
    await fillIn(page, { 'New password': 'another password' });
    await press(page, 'Set the password');
    await page.waitForURL('/account');
    assert.equal((await signedIn({ login, password: 'another password' })).id, id);
  }
});

test('an administrator’s reset link survives a reload, and works once', async (t) => {
  const buyer = await registeredBuyer();
  const office = await consoleTab(t);
  await office.goto(`/admin/accounts?q=${buyer.login}`);
  await follow(office, 'Buyer');
  await press(office, 'Password-reset link');
  const link = await office.getByLabel('Link', { exact: true }).inputValue();
  for (const outcome of ['Your password is changed', 'This link is used up']) {
    const page = await visitor(t);
    await page.goto(link);
    await see(page, 'Choose a new one');
    await page.reload();
    await fillIn(page, { 'New password': 'another password' });
    assert.equal(new URL(page.url()).hash, '');
    await press(page, 'Set the password');
    await page.getByText(outcome).waitFor();
  }
});

test('a handoff link signs a buyer in once, and leads only within the shop', async (t) => {
  const buyer = await newBuyer('From elsewhere');
  const page = await visitor(t);
  const { url } = await ok(buyer.api.POST('/me/handoff-links'));
  await page.goto(`${url}&next=/account`);
  await see(page, 'From elsewhere');
  await page.goto(`${url}&next=//${new URL(url).host.replace('127.0.0.1', 'localhost')}/orders`);
  await see(page, 'This link has expired');
  assert.equal(
    await page.getByRole('link', { name: 'Go on to the shop' }).getAttribute('href'),
    '/',
  );
});

test('a buyer edits their profile, changes language and password, and deletes the account', async (t) => {
  const buyer = await registeredBuyer();
  const page = await visitor(t);
  await page.goto('/account');
  await press(page, 'Use a password instead');
  await fillIn(page, { Password: 'not the password', [LOGIN]: buyer.login });
  await press(page, 'Sign in');
  await see(page, 'The login or the password is wrong');
  await fillIn(page, { Password: buyer.password });
  await press(page, 'Sign in');
  await fillIn(page, { Nickname: 'Renamed' });
  await press(page, 'Save');
  await page.getByRole('heading', { name: 'Renamed' }).waitFor();
  await page.setInputFiles('[type=file]', {
    name: 'me.png',
    mimeType: 'image/png',
    buffer: await page.screenshot(),
  });
  const avatar = (await page.locator('img.avatar').getAttribute('src')) ?? '';
  assert.equal((await page.request.get(avatar)).status(), 200);

  await press(page, '中文');
  await see(page, '个人资料');
  assert.equal((await ok(buyer.api.GET('/me'))).language, 'zh-CN');
  await fillIn(page, { 当前密码: buyer.password, 新密码: 'another password' });
  await press(page, '修改密码');
  await page.getByText('密码已修改').waitFor();
  await press(page, '注销账户');
  await confirm(page, '注销账户', { 密码: 'another password' });
  await page.getByRole('link', { name: '登录' }).waitFor();
  await assert.rejects(signedIn({ login: buyer.login, password: 'another password' }));
});

test('a signed-out visitor is offered a reminder, and the switch shows what the server has', async (t) => {
  const sale = await newSale({ starts_at: fromNow(3000) });
  const { id, login, password, api } = await registeredBuyer();
  await ok(merchant.PATCH('/admin/accounts/{id}', { ...at({ id }), body: { verified: true } }));
  const page = await visitor(t);
  await page.goto(`/sales/${sale.id}`);
  await press(page, 'Remind me');
  await signInWithCode(page, login);
  await see(page, 'Turn the reminder off');

  const otherDevice = await visitor(t, await signedIn({ login, password }));
  await otherDevice.goto(`/sales/${sale.id}`);
  await press(otherDevice, 'Turn the reminder off');
  await seeOnReturn(page, 'Remind me');
  assert.deepEqual(await ok(api.GET('/sales/{id}/reminder', at(sale))), { requested: false });
});

test('someone who has asked for too many codes is told how long to wait', async (t) => {
  const { login } = await registeredBuyer();
  for (let sent = 0; sent < 3; sent++) await ok(merchant.POST('/codes', { body: { login } }));
  const page = await visitor(t);
  await page.goto('/reset');
  await fillIn(page, { [LOGIN]: login });
  await press(page, 'Send me a code');
  await see(page, /Too many tries\. Try again in \d+ (minute|second)s?\./);
});
