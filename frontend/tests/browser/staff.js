// Roles, second factors, and what else only the owner sees.

/** @import { StaffRole } from '#api' */
/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { createHmac, randomUUID } from 'node:crypto';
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
import { paidOrder } from '../harness/orders.js';
import {
  at,
  clientFor,
  merchant,
  newSale,
  ok,
  receiverUrl,
  server,
  signedIn,
} from '../harness/shop.js';
import { LOGIN } from '../harness/sign-in.js';

const password = 'a colleague’s password';
const newLogin = () => `${randomUUID().slice(0, 8)}@example.com`;
const owner = (await signedIn(server.admin)).api;

/** @param {StaffRole} role */
async function newColleague(role) {
  const login = newLogin();
  const { id, link } = await ok(
    owner.POST('/admin/staff', { body: { login, nickname: login, role } }),
  );
  const body = { token: link.url.split('token=')[1], new_password: password };
  const { token } = await ok(clientFor().POST('/password-resets', { body }));
  return { id, login, token };
}

/** What an authenticator app shows, by RFC 6238. @param {string} key in base32 */
function appCode(key) {
  const bits = [...key.replaceAll(' ', '')].map((letter) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
  );
  const secret = Buffer.from(
    bits
      .join('')
      .match(/.{8}/g)
      ?.map((byte) => Number.parseInt(byte, 2)) ?? [],
  );
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const hash = createHmac('sha1', secret).update(step).digest();
  return `${(hash.readUInt32BE(hash.readUInt8(19) & 15) & 0x7fffffff) % 1e6}`.padStart(6, '0');
}

/** Gives the recovery codes. @param {Page} page */
async function addSecondFactor(page) {
  await fillIn(page, { Password: password });
  await press(page, 'Add a second factor');
  await page
    .getByAltText('QR code')
    .evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
  await fillIn(page, {
    'Authenticator code': appCode(await page.locator('main code').innerText()),
  });
  await press(page, 'Confirm');
  await see(page, 'Recovery codes');
  const codes = await page.locator('main code').allInnerTexts();
  await press(page, 'I have saved them');
  return codes;
}

/** @param {Page} page */
const sectionsOf = (page) => page.locator('#header nav a').allInnerTexts();

test('a colleague is invited, sees only their job, is logged, gets another role and is removed', async (t) => {
  const [office, page, order] = await Promise.all([
    consoleTab(t),
    visitor(t),
    newSale().then(paidOrder),
  ]);
  await office.goto('/admin/staff');
  await press(office, 'Invite a colleague');
  await fillIn(office, { Name: 'Packer', [LOGIN]: newLogin() });
  await office.getByRole('radio', { name: /^Warehouse/ }).check();
  await press(office, 'Make the invitation');
  await page.goto(await office.getByLabel('Link', { exact: true }).inputValue());
  await confirm(office, 'Done');
  await see(page, 'Join the staff');
  await fillIn(page, { 'New password': password });
  await press(page, 'Set the password');
  await page.waitForURL('/admin/orders?status=paid');
  await see(page, order.number);
  assert.deepEqual(await sectionsOf(page), ['Orders']);

  await page.goto('/admin/products');
  await page.getByText('Your role does not include that page').waitFor();
  await page.getByRole('row', { name: order.number }).getByRole('link').click();
  await see(page, 'History');
  await assertAbsent(page, /^(Refund|Change the address)$/);
  await press(page, 'Ship');
  await confirm(page, 'Ship');

  await follow(office, 'Activity log');
  await follow(office, 'Packer');
  await see(office, 'Show everyone');
  const entry = office.getByRole('link', { name: 'Shipped an order' });
  assert.equal(await entry.getAttribute('href'), `/admin/orders/${order.id}`);

  await follow(office, 'Staff');
  const row = office.getByRole('row', { name: 'Packer' });
  await press(row, 'Change the role');
  await office.getByRole('radio', { name: /^Support/ }).check();
  await confirm(office, 'Save');
  await page.reload();
  await see(page, /^Refund$/);
  assert.deepEqual(await sectionsOf(page), ['Orders', 'Accounts']);

  await press(row, 'Remove');
  await confirm(office, 'Remove');
  await follow(page, 'Orders');
  await page.getByRole('heading', { name: 'Sign in' }).waitFor();
});

test('a second factor is added, asked for at sign-in and at a reset, and removed', async (t) => {
  const colleague = await newColleague('support');
  const page = await visitor(t, colleague);
  await page.goto('/admin/security');
  const [first = '', second = '', third = ''] = await addSecondFactor(page);
  await see(page, 'Remove the second factor');

  await press(page, 'Sign out');
  await fillIn(page, { [LOGIN]: colleague.login, Password: password });
  await press(page, 'Sign in');
  await fillIn(page, { 'Authenticator code': 'wrong' });
  await press(page, 'Sign in');
  await see(page, 'That code is wrong');
  await fillIn(page, { 'Authenticator code': first });
  await press(page, 'Sign in');
  await see(page, 'Remove the second factor');

  await page.goto((await ok(owner.POST('/admin/accounts/{id}/reset-links', at(colleague)))).url);
  await fillIn(page, { 'New password': password });
  await press(page, 'Set the password');
  await fillIn(page, { 'Authenticator code': second });
  await press(page, 'Set the password');
  await page.getByRole('link', { name: 'Second factor' }).click();
  await press(page, 'Remove the second factor');
  await confirm(page, 'Remove', { 'Authenticator code': third });
  await see(page, 'Add a second factor');
});

test('once an owner requires a second factor, a colleague must add one to go on', async (t) => {
  const [partner, colleague] = await Promise.all([newColleague('owner'), newColleague('manager')]);
  t.after(async () => {
    const body = { require_second_factor: false };
    await ok(clientFor(partner.token).PUT('/admin/staff-policy', { body }));
    await ok(owner.DELETE('/admin/staff/{id}', at(partner)));
  });
  const [office, page] = await Promise.all([visitor(t, partner), visitor(t, colleague)]);
  await office.goto('/admin/staff');
  await follow(office, 'add your own first');
  await addSecondFactor(office);
  await office.goto('/admin/staff');
  await press(office, 'Require it of everyone');
  await confirm(office, 'Require it of everyone');

  await page.goto('/admin/tokens');
  await see(page, 'Add a second factor to go on');
  await assertAccessible(page);
  await addSecondFactor(page);
  await press(page, 'New token');
  assert.equal(await page.getByRole('checkbox', { name: /^Staff/ }).count(), 0);
  await page.getByLabel('Shipping only').check();
  await fillIn(page, { Name: 'Label printer' });
  await press(page, 'Create');
  await page.locator('tr', { hasText: 'Label printer' }).getByText(colleague.login).waitFor();

  await office.reload();
  await press(office.getByRole('row', { name: colleague.login }), 'Reset the second factor');
  await confirm(office, 'Reset the second factor');
  assert.equal(
    (await ok(merchant.GET('/admin/accounts/{id}', at(colleague)))).has_second_factor,
    false,
  );
});

test('a webhook endpoint is added, tested, edited and removed', async (t) => {
  const page = await consoleTab(t);
  await page.goto('/admin/webhooks');
  await press(page, 'Add an endpoint');
  await fillIn(page, { URL: receiverUrl });
  await page.getByLabel('Every event').uncheck();
  await page.getByLabel('sale.drawn').check();
  await press(page, 'Create');
  assert.match(await page.getByLabel('Signing secret').inputValue(), /^whsec_/);
  await confirm(page, 'Done');
  await press(page, 'Send a test');
  await page.getByText('accepted it, with status 204').waitFor();
  await confirm(page, 'Done');

  await press(page, 'Edit');
  assert.ok(await page.getByLabel('sale.drawn').isChecked());
  await page.getByLabel('Every event').check();
  await confirm(page, 'Save');
  await see(page, 'Every event');
  await press(page, 'Remove');
  await confirm(page, 'Remove');
  await see(page, 'No endpoints yet');
});
