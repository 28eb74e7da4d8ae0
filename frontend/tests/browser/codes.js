// Signing in with a code, and what follows from proving a login.

/** @import { TestContext } from 'node:test' */
/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  confirm,
  consoleTab,
  fillIn,
  follow,
  press,
  see,
  visitor,
} from '../harness/browser.js';
import { startMailServer } from '../harness/mail-server.js';
import { eventually, startUp } from '../harness/server.js';
import {
  ADDRESS,
  at,
  merchant,
  newBuyer,
  newSale,
  ok,
  orderIn,
  purchasesOf,
  registeredBuyer,
  server,
  signedIn,
} from '../harness/shop.js';
import { askForCode, LOGIN, signInWithCode } from '../harness/sign-in.js';

const NEW_LOGIN = 'New mobile number or e-mail';
const newLogin = () => `${randomUUID().slice(0, 8)}@example.com`;

/** @param {Page} page */
const me = async (page) => (await page.request.get('/api/v1/me')).json();

/** On the account page of someone who has just come in by code. @param {TestContext} t */
async function newcomer(t, login = newLogin()) {
  const page = await visitor(t);
  await page.goto('/account');
  await signInWithCode(page, login);
  await page.waitForURL('/account');
  return { page, login, id: (await me(page)).id };
}

/** @param {string} id */
const ageSessions = (id) =>
  server.sql(
    `update sessions set proved_at = now() - interval '1 hour' where account_id = '${id}'`,
  );

/** @param {Page} page @param {string} login */
async function signInAgainWithCode(page, login) {
  const dialog = page.getByRole('dialog');
  await confirm(page, 'Sign in', { Code: await askForCode(dialog, login) });
}

test('a code makes a newcomer’s account, through a reload and a slip, and no password is asked to delete it', async (t) => {
  const [page, login] = [await visitor(t), newLogin()];
  await page.goto('/account');
  await fillIn(page, { [LOGIN]: login });
  await askForCode(page, login);
  await see(page, `A code of 6 digits is on its way to ${login}`);
  const code = await askForCode(page, login, 'Send another code');
  await page.getByText('Use the newest code').waitFor();
  await page.reload();
  await fillIn(page, { Code: code.slice(1) });
  await press(page, 'Sign in');
  await see(page, 'This code has 6 digits');
  await assertAccessible(page);
  await fillIn(page, { Code: ` ${code.slice(0, 3)} ${code.slice(3)}` });
  await press(page, 'Sign in');
  await page.waitForURL('/account');
  const { verified, has_password } = await me(page);
  assert.deepEqual({ verified, has_password }, { verified: true, has_password: false });

  await press(page, 'Delete the account');
  await confirm(page, 'Delete the account');
  await page.getByRole('link', { name: 'Sign in' }).click();
  assert.equal(await page.getByLabel(LOGIN).inputValue(), '');
});

test('a code refused to staff, a throwaway address or a second spelling says why', async (t) => {
  const { login } = await newcomer(t);
  const page = await visitor(t);
  await page.goto('/sign-in');
  await fillIn(page, { [LOGIN]: 'mei@mailinator.com' });
  await press(page, 'Send me a code');
  await see(page, 'This is a throwaway mail service');
  await signInWithCode(page, login.replace('@', '+two@'));
  await see(page, 'Another spelling of this address already has an account');
  await press(page, 'Use another number or address');
  await signInWithCode(page, server.admin.login);
  await see(page, 'A code cannot open an administrator’s account');
  await press(page, 'Use a password instead');
  await fillIn(page, { Password: server.admin.password });
  await press(page, 'Sign in');
  await page.waitForURL('/');
});

test('a code renews an ended session over the page, and a first password needs a fresh one', async (t) => {
  const { page, login, id } = await newcomer(t);
  await fillIn(page, { 'New password': 'a first password' });
  await page.evaluate(() => fetch('/api/v1/sessions/current', { method: 'DELETE' }));
  await press(page, 'Set the password');
  await signInAgainWithCode(page, login);
  await ageSessions(id);
  await press(page, 'Set the password');
  await page.getByRole('dialog', { name: 'Confirm that it is you' }).waitFor();
  await signInAgainWithCode(page, login);
  await see(page, 'Current password');
  assert.equal((await signedIn({ login, password: 'a first password' })).id, id);
});

test('a mistyped login is changed with a code, after a fresh sign-in', async (t) => {
  const [buyer, taken, login] = [await registeredBuyer(), await newcomer(t), newLogin()];
  await ageSessions(buyer.id);
  const page = await visitor(t, buyer);
  await page.goto('/account');
  await follow(page, 'Change your number or e-mail');
  await fillIn(page, { [NEW_LOGIN]: taken.login });
  await fillIn(page, { Code: await askForCode(page, taken.login) });
  await press(page, 'Change it');
  await confirm(page, 'Not now');
  await see(page, 'Sign in again before you change this');
  await press(page, 'Change it');
  await confirm(page, 'Sign in', { Password: buyer.password });
  await see(page, 'Another account has this number or address');
  await press(page, 'Use another number or address');
  await fillIn(page, { [NEW_LOGIN]: login });
  await fillIn(page, { Code: await askForCode(page, login) });
  await press(page, 'Change it');
  await page.waitForURL('/account');
  await see(page, login);
  assert.equal((await signedIn({ login, password: buyer.password })).id, buyer.id);
});

test('a buyer who is kept from the line verifies with a code, and returns to their size', async (t) => {
  const variants = ['41', '42'].map((name) => ({ name, total_stock: 1 }));
  const sale = await newSale({ variants, waiting_list: true });
  const variant_id = sale.variants[1]?.id;
  await orderIn(await newBuyer(), sale, { variant_id });
  const buyer = await registeredBuyer();
  const page = await visitor(t, buyer);
  await page.goto(`/sales/${sale.id}`);
  await page.getByRole('radio', { name: '42' }).check();
  await press(page, 'Join the waiting list');
  await follow(page, 'Verify your account');
  await fillIn(page, { Code: await askForCode(page, buyer.login) });
  await press(page, 'Verify');
  await press(page, 'Join the waiting list');
  await see(page, 'You are number 1 in line');
  assert.deepEqual(
    (await purchasesOf(buyer, sale)).map((each) => each.variant_id),
    [variant_id],
  );
});

/** Opens an unverified buyer's order, which has an address, as far as the typed code. @param {TestContext} t */
async function provingForAnOrder(t) {
  const buyer = await registeredBuyer();
  const shipping_rates = [
    { countries: ['US'], fee: 500 },
    { countries: ['CA'], fee: 900 },
  ];
  const order = await orderIn(buyer, await newSale({ shipping_rates }));
  await ok(buyer.api.PUT('/orders/{id}/address', { ...at(order), body: ADDRESS }));
  const page = await visitor(t);
  await page.goto(`/orders/${order.id}`);
  await fillIn(page, { [LOGIN]: buyer.login });
  await fillIn(page, { Code: await askForCode(page, buyer.login) });
  return { buyer, order, page };
}

test('the old password beside a code keeps an unverified account’s address visible', async (t) => {
  const { buyer, page } = await provingForAnOrder(t);
  await page.getByText('Ordered here with a password before?').click();
  await fillIn(page, { 'That password (optional)': buyer.password });
  await press(page, 'Sign in');
  await see(page, ADDRESS.line1);
});

test('a code alone hides the address, the buyer is warned before paying, and staff change it', async (t) => {
  const WARNING = 'this order ships to an address that you cannot see';
  const { order, page } = await provingForAnOrder(t);
  await press(page, 'Sign in');
  await see(page, WARNING);
  await assertAbsent(page, /Example Street|Change the address|Full name|Depends on the address/);
  await assertAccessible(page);
  await press(page, 'Pay $54');
  await see(page, 'No money moves');
  await see(page, WARNING);
  await press(page, 'Pay $54');
  await see(page, 'The shop has your order');
  await see(page, 'Only the shop can change it');

  const office = await consoleTab(t);
  await office.goto(`/admin/orders/${order.id}`);
  await see(office, 'Address hidden from the buyer');
  await press(office, 'Change the address');
  await office.getByRole('combobox', { name: 'State' }).waitFor();
  await confirm(office, 'Save', { 'Street address': '2 Other Street' });
  await see(office, '2 Other Street');
  const { address } = await ok(merchant.GET('/admin/orders/{id}', at(order)));
  assert.equal(address?.line1, '2 Other Street');
});

/** A visitor to a new shop, which is no demo. @param {TestContext} t @param {Record<string, string>} settings */
async function anotherShop(t, settings) {
  const shop = await startUp([], settings);
  const page = await visitor(t, undefined, { baseURL: shop.origin });
  t.after(shop.stop);
  return { shop, page };
}

test('a shop that can send no code has only passwords, and registering is one request', async (t) => {
  const { page } = await anotherShop(t, {});
  /** @type {string[]} */
  const posts = [];
  page.on(
    'request',
    (each) => each.method() === 'POST' && posts.push(new URL(each.url()).pathname),
  );
  await page.goto('/account');
  await see(page, 'Forgot your password?');
  await assertAbsent(page, /code/);
  await follow(page, 'Create an account');
  await see(page, 'I have an account');
  await fillIn(page, { [LOGIN]: 'mei@example.com', Password: 'a long password' });
  await press(page, 'Create an account');
  await see(page, 'Current password');
  await assertAbsent(page, 'Change your number or e-mail');
  assert.deepEqual(posts, ['/api/v1/accounts']);
});

test('a closed shop with only mail promises no code that it will not send, and a login can still change', async (t) => {
  const mail = await startMailServer();
  const { shop, page } = await anotherShop(t, {
    FLASHSALE_SMTP_URL: mail.url,
    FLASHSALE_MAIL_FROM: 'shop@example.com',
    FLASHSALE_REGISTRATION: 'closed',
    FLASHSALE_RATE_LIMITS: 'short_codes=1/600',
  });
  await page.goto('/sign-in');
  await see(page, 'This shop is not taking new ones');
  await fillIn(page, { [LOGIN]: '+1 415 555 0123' });
  await press(page, 'Send me a code');
  await see(page, 'This shop cannot send a code to +1 415 555 0123');
  assert.equal(await page.getByLabel(LOGIN).inputValue(), '+1 415 555 0123');
  await press(page, 'Use a code instead');
  await fillIn(page, { [LOGIN]: 'new@example.com' });
  await press(page, 'Send me a code');
  await see(page, 'If new@example.com has an account, a code of 6 digits is on its way');

  const token = await eventually(
    'the owner’s link',
    () => shop.output().match(/#token=(\S+)/)?.[1],
  );
  const data = {
    token,
    login: 'owner@example.com',
    password: 'a long password',
    nickname: 'Owner',
  };
  assert.equal((await page.request.post('/api/v1/owner', { data })).status(), 201);
  await page.goto('/account/login');
  await fillIn(page, { [NEW_LOGIN]: 'new@example.com' });
  await press(page, 'Send me a code');
  await see(page, 'A code of 10 digits is on its way to new@example.com');
  const code = await eventually('a code', () => mail.mails[0]?.match(/code is (\d{10})/)?.[1]);
  await fillIn(page, { Code: code });
  await press(page, 'Change it');
  await page.waitForURL('/account');
  assert.deepEqual([(await me(page)).login, mail.mails.length], ['new@example.com', 1]);
});
