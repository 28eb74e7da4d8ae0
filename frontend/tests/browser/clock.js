/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { press, see, visitor } from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import { fromNow, newBuyer, newSale } from '../harness/shop.js';

const TEN_MINUTES_MS = 600_000;

/** Runs in the page: sets its wall clock wrong by `ms`. @param {number} ms */
function skewClock(ms) {
  const now = () => Math.round(performance.timeOrigin + performance.now()) + ms;
  globalThis.Date = new Proxy(Date, {
    construct: (real, args) => Reflect.construct(real, args.length ? args : [now()]),
    get: (real, name) => (name === 'now' ? now : Reflect.get(real, name)),
  });
}

/** Runs in the page: the instant that its countdown points at, by the true clock. */
function countedTo() {
  const parts = document.querySelector('.countdown')?.textContent?.split(':') ?? [];
  const seconds = parts.reduce((sum, part) => 60 * sum + Number(part), 0);
  return performance.timeOrigin + performance.now() + 1000 * seconds;
}

/** @param {Page} page @param {{ starts_at: string }} sale */
const countdownIsRight = (page, { starts_at }) =>
  eventually(
    'a right countdown',
    async () => Math.abs((await page.evaluate(countedTo)) - Date.parse(starts_at)) < 1000,
  );

test('the countdown is right with the clock ten minutes off, in any zone, and after it is set', async (t) => {
  const sale = await newSale({ starts_at: fromNow(1800) });
  for (const [timezoneId, skew] of Object.entries({
    'Asia/Kathmandu': TEN_MINUTES_MS,
    'Pacific/Honolulu': -TEN_MINUTES_MS,
  })) {
    const page = await visitor(t, undefined, { timezoneId });
    await page.addInitScript(skewClock, skew);
    await page.goto(`/sales/${sale.id}`);
    await countdownIsRight(page, sale);
    await Promise.all([page.waitForResponse('**/time'), page.evaluate(skewClock, -skew)]);
    await countdownIsRight(page, sale);
  }
});

test('the button turns on at the start by the server’s clock, with no further read of the sale', async (t) => {
  const page = await visitor(t, await newBuyer());
  await page.addInitScript(skewClock, -TEN_MINUTES_MS);
  const sale = await newSale({ starts_at: fromNow(4) });
  await page.goto(`/sales/${sale.id}`);
  await see(page, 'Terms of the sale');
  await page.route(`**/api/v1/sales/${sale.id}`, (route) => route.abort());
  await press(page, 'Buy now');
  await see(page, 'It’s yours!');
});

test('a frozen tab’s countdown is right as it wakes', async (t) => {
  const sale = await newSale({ starts_at: fromNow(1800) });
  const page = await visitor(t);
  await page.goto(`/sales/${sale.id}`);
  await countdownIsRight(page, sale);
  // Chromium will not freeze a tab that is being driven, so its debugger stops the page instead.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Debugger.enable');
  const frozen = new Promise((resolve) => devtools.once('Debugger.paused', resolve));
  const onWaking = page.evaluate(
    `debugger; new Promise((done) => setTimeout(done, 50)).then(${countedTo})`,
  );
  await frozen;
  await sleep(5000);
  await devtools.send('Debugger.resume');
  // A display of whole seconds may be up to one behind.
  assert.ok(Math.abs(Number(await onWaking) - Date.parse(sale.starts_at) - 500) < 1500);
});
