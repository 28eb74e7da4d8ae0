import assert from 'node:assert/strict';
import { createHmac, randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  consoleTab,
  fillIn,
  press,
  see,
  visitor,
} from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import {
  at,
  clientFor,
  fromNow,
  merchant,
  newSale,
  ok,
  registeredBuyer,
  server,
} from '../harness/shop.js';
import { signInWithPassword } from '../harness/sign-in.js';

/** The token in a reminder's mail, which the demo does not print. @param {string} account */
async function unsubscribeToken(account) {
  const key = Buffer.from(await server.sql("select encode(signing_key, 'hex') from shop"), 'hex');
  const id = Buffer.from(account.replaceAll('-', ''), 'hex');
  const mac = createHmac('sha256', key);
  for (const part of [Buffer.from('unsubscribe 1'), id]) {
    mac.update(Uint8Array.of(0, 0, 0, part.length)).update(part);
  }
  return Buffer.concat([id, mac.digest().subarray(0, 16)]).toString('base64url');
}

test('a user of the merchant’s site is reminded in their own zone, and unsubscribes', async (t) => {
  const email = `${randomUUID()}@example.com`;
  const buyers = [{ external_id: email, email }];
  const [session] = (await ok(merchant.POST('/admin/buyer-sessions', { body: { buyers } }))).items;
  assert.ok(session);
  const api = clientFor(session.token);
  const sale = await newSale({ starts_at: fromNow(800) });
  const page = await visitor(t, session, { timezoneId: 'Asia/Kathmandu' });
  await page.goto(`/sales/${sale.id}`);
  await eventually('the zone', async () => (await ok(api.GET('/me'))).time_zone);
  await press(page, 'Remind me');
  const reminder = new RegExp(`${email}: .* goes on sale at .*Asia/Kath?mandu`);
  await eventually('the reminder', () => reminder.test(server.output()));

  const token = await unsubscribeToken(session.buyer_id);
  const isWanted = async () => (await ok(api.GET('/sales/{id}/reminder', at(sale)))).requested;
  const signedOut = await visitor(t);
  await signedOut.goto(`/unsubscribe#token=${token.slice(0, 30)}`);
  await press(signedOut, 'Unsubscribe');
  await see(signedOut, 'This link is incomplete');
  await signedOut.goto(`/api/v1/unsubscribe/${token}`);
  await see(signedOut, 'Stop sale reminders?');
  await assertAccessible(signedOut);
  await signedOut.reload();
  assert.equal(await isWanted(), true);
  await press(signedOut, 'Unsubscribe');
  await see(signedOut, 'You are unsubscribed');
  assert.equal(await isWanted(), false);
});

test('signing in gives the account the device’s zone', async (t) => {
  const { login, password, api } = await registeredBuyer();
  const page = await visitor(t, undefined, { timezoneId: 'Europe/Lisbon' });
  await page.goto('/sign-in?next=/account');
  await signInWithPassword(page, { login, password });
  await see(page, 'Europe/Lisbon');
  assert.equal((await ok(api.GET('/me'))).time_zone, 'Europe/Lisbon');
});

test('the console warns when a draw’s time to pay runs out in the shop’s night', async (t) => {
  const WARNING = 'runs out at night';
  const sale = await newSale({
    mode: 'draw',
    published: false,
    starts_at: '2090-01-01T09:00:00Z',
    draw_at: '2090-01-02T20:00:00Z',
    ends_at: '2090-01-05T09:00:00Z',
  });
  const { time_zone } = await ok(clientFor().GET('/shop'));
  assert.equal(time_zone, 'UTC');
  const page = await consoleTab(t, { timezoneId: 'Asia/Tokyo' });
  await page.goto(`/admin/sales/${sale.id}`);
  await see(page, WARNING);
  await page.goto(`/admin/sales/${sale.id}/edit`);
  await see(page, /Jan 3, 2090.*2:00.AM/);
  await fillIn(page, { 'Minutes to pay from the line': '1440' });
  await page.getByText(WARNING).waitFor({ state: 'detached' });
  await press(page, 'Save');
  await page.waitForURL(`/admin/sales/${sale.id}`);
  await assertAbsent(page, WARNING);
});
