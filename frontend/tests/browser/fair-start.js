import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  buyerAtSale,
  challengeSolver,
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
  buy,
  editSale,
  fromNow,
  lobbyTerms,
  merchant,
  moveStart,
  newBuyer,
  newSale,
  ok,
  purchasesOf,
  startNow,
} from '../harness/shop.js';

test('a buyer enters a lobby, sees it fill, is told the result, and a latecomer goes behind', async (t) => {
  const [sale, buyer] = await Promise.all([
    newSale({ ...lobbyTerms(), lobby_seconds: 60, challenge_policy: 'always' }),
    newBuyer(),
  ]);
  const page = await visitor(t, buyer);
  const solve = challengeSolver(page);
  await page.goto(`/sales/${sale.id}`);
  await page.getByRole('button', { name: 'Lobby opens in', disabled: true }).waitFor();
  await editSale(sale, { lobby_seconds: 3600 });
  await seeOnReturn(page, 'Lobby open');
  await fillIn(page, { 'Type the answer to the sum': await solve() });
  await page.getByRole('button', { name: 'Enter the lobby', disabled: false }).dblclick();
  await see(page, 'You are in');

  await editSale(sale, { challenge_policy: 'never' });
  for (let others = 0; others < 2; others++) await buy(await newBuyer(), sale);
  await page.reload();
  await seeOnReturn(page, /^In the lobby3$/);
  await page.locator('.lobby [role=timer]').waitFor();
  await assertAccessible(page);

  const ranking = await startNow(sale);
  const [entry, ...more] = await purchasesOf(buyer, sale);
  assert.deepEqual(more, []);
  const rank = ranking.findIndex(({ purchase_id }) => purchase_id === entry?.id) + 1;
  await seeOnReturn(page, rank === 1 ? 'It’s yours!' : `You are number ${rank - 1} in line`);
  await press(page, 'Recompute the draw in this browser');
  await see(page, `drawn at rank ${rank}.`);

  const late = await visitor(t, await newBuyer());
  await late.goto(`/sales/${sale.id}`);
  await see(late, 'you go behind everyone');
  await press(late, 'Join the waiting list');
  await see(late, 'You are number 3 in line');
});

test('a page that waits in the lobby shows the win at the start by itself', async (t) => {
  const { sale, page } = await buyerAtSale(t, lobbyTerms());
  await press(page, 'Enter the lobby');
  await see(page, 'You are in');
  await moveStart(sale, 3);
  await page.reload();
  await see(page, 'It’s yours!');
  await assertAbsent(page, 'Leave the lobby');
});

test('the console makes a fair start by default, and fixes its terms once the lobby opens', async (t) => {
  const { product } = await newSale({}, { name: 'Lantern' });
  const office = await consoleTab(t, { timezoneId: 'UTC' });
  await office.goto(`/admin/sales/new?product=${product.id}`);
  await fillIn(office, {
    'Sale price': '20',
    Units: '3',
    Starts: fromNow(1200).slice(0, 16),
    'Minutes of lobby': '30',
  });
  await press(office, 'Save as a draft');
  await press(office, 'Publish');
  await office.getByRole('dialog').getByText('Its lobby opens at once').waitFor();
  await office.getByRole('dialog').getByRole('button', { name: 'Publish' }).click();
  await see(office, 'Lobby open');
  await office.getByRole('button', { name: 'End now' }).waitFor();
  await assertAbsent(office, 'Unpublish');
  const id = office.url().split('/').at(-1) ?? '';
  const read = () => ok(merchant.GET('/admin/sales/{id}', at({ id })));
  const made = await read();
  assert.deepEqual(
    [made.mode, made.lobby_seconds, made.require_verified],
    ['fair_start', 1800, true],
  );
  const phone = await visitor(t);
  await phone.goto(`/?slot=${made.starts_at}`);
  await phone
    .locator('.tile', { hasText: /Lantern.*Lobby\sopen/ })
    .first()
    .waitFor();

  await follow(office, 'Edit');
  await office.getByRole('radio', { name: 'First come', disabled: true }).waitFor();
  assert.ok(await office.getByLabel('Minutes of lobby').isDisabled());
  await fillIn(office, { Starts: fromNow(600).slice(0, 16) });
  await press(office, 'Save');
  await office.getByRole('alert').getByText('the start can only be put off').waitFor();
  const later = fromNow(2400).slice(0, 16);
  await fillIn(office, { Starts: later });
  await press(office, 'Save');
  await see(office, 'Free units');
  assert.equal((await read()).starts_at, `${later}:00.000Z`);
});
