import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  buyerAtSale,
  confirm,
  consoleTab,
  enabled,
  fillIn,
  follow,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { at, editSale, fromNow, merchant, newBuyer, newSale, ok, server } from '../harness/shop.js';

test('the console makes and pastes invitation codes, a buyer types one, and it is removed', async (t) => {
  const sale = await newSale();
  const office = await consoleTab(t);
  await office.goto(`/admin/sales/${sale.id}/edit`);
  await office.getByLabel('Invited buyers only').check();
  await office.getByLabel('Open it to everyone later').check();
  await press(office, 'Save');
  await follow(office, 'has no codes yet');
  await press(office, 'Make codes');
  await fillIn(office, { 'How many': '3' });
  await press(office.getByRole('dialog'), 'Make codes');
  const links = (await office.getByLabel('One to a line').inputValue()).split('\n');
  assert.equal(new Set(links).size, 3);
  assert.match(links[0] ?? '', new RegExp(`^http.*/sales/${sale.id}#invitation=\\w{12}$`));
  await confirm(office, 'Done');

  await press(office, 'Paste your own');
  await fillIn(office, { Codes: 'friends-2030,\n\nabc' });
  await press(office, 'Add the codes');
  await office.getByText('abc: Use at least 6 characters.').waitFor();
  await fillIn(office, { Codes: 'friends-2030, family-2030' });
  await press(office, 'Add the codes');
  await office.getByText('2 new codes').waitFor();
  await confirm(office, 'Done');

  const page = await visitor(t, await newBuyer());
  await page.goto(`/sales/${sale.id}`);
  await see(page, 'It opens to everyone on');
  await fillIn(page, { 'Invitation code': 'strangers' });
  await press(page, 'Use the code');
  await see(page, 'no such invitation code');
  await assertAccessible(page);
  await fillIn(page, { 'Invitation code': ' Friends 2030 ' });
  await press(page, 'Use the code');
  await enabled(page, 'Buy now');

  await press(office.getByRole('row', { name: 'FRIENDS2030' }), 'Remove');
  await confirm(office, 'Remove');
  await press(page, 'Buy now');
  await page.getByRole('button', { name: 'An invitation is needed', disabled: true }).waitFor();

  await office.goto(`/admin/sales/${sale.id}/edit`);
  await office.getByLabel('Open it to everyone later').uncheck();
  await press(office, 'Save');
  await see(office, 'Free units');
  assert.equal((await ok(merchant.GET('/admin/sales/{id}', at(sale)))).open_to_all_at, undefined);
});

test('an invitation link outlasts signing in, and works for one account', async (t) => {
  const sale = await newSale({ invitation_only: true });
  const body = { count: 1, single_use: true };
  const [{ path = '' } = {}] = (
    await ok(merchant.POST('/admin/sales/{id}/invitations', { ...at(sale), body }))
  ).items;
  const page = await visitor(t);
  await page.goto(path);
  await see(page, 'Your link has an invitation code');
  await press(page, 'Sign in to take part');
  await page.waitForURL('**/sign-in?*');
  const { token: value } = await newBuyer();
  await page.context().addCookies([{ name: 'flashsale_session', value, url: server.origin }]);
  await page.goto(`/sales/${sale.id}`);
  await see(page, 'You are invited');
  await enabled(page, 'Buy now');

  const second = await visitor(t, await newBuyer());
  await second.goto(path);
  await see(second, 'Somebody else has used this invitation code');
});

test('when a sale opens to everyone, its page asks for neither an invitation nor a level', async (t) => {
  const { sale, page } = await buyerAtSale(t, {
    invitation_only: true,
    min_level: 3,
    open_to_all_at: fromNow(1800),
  });
  await see(page, 'For level 3 and above');
  await editSale(sale, { open_to_all_at: fromNow(1) });
  await seeOnReturn(page, 'Buy now');
  await assertAbsent(page, 'Invitation code');
  await press(page, 'Buy now');
  await see(page, 'It’s yours!');
});
