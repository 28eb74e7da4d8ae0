import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, press, see, visitor } from '../harness/browser.js';
import { eventually } from '../harness/server.js';
import { newSale } from '../harness/shop.js';

/** More than the home page holds come before the evening, which itself is more than a page. */
const SLOTS = { '10:00': 25, '14:00': 25, '20:00': 52 };

test('every sale of a full day is reachable by its slot or its brand, and Back returns to the place', async (t) => {
  for (const [time, length] of Object.entries(SLOTS)) {
    const times = { starts_at: `2098-06-01T${time}:00Z`, ends_at: '2098-06-02T00:00:00Z' };
    const make = (/** @type {unknown} */ _, /** @type {number} */ n) =>
      newSale(times, { name: `Lot ${time} ${n}`, brand: `House ${time}` });
    await Promise.all(Array.from({ length }, make));
  }
  const page = await visitor(t, undefined, { timezoneId: 'UTC', locale: 'en-GB' });
  /** @param {string} time @param {number} count */
  const shows = (time, count) =>
    eventually(
      `${count} sales at ${time}`,
      async () =>
        (await page
          .locator('.sales')
          .getByRole('link', { name: `Lot ${time}` })
          .count()) === count,
    );
  await page.goto('/');
  for (const [time, count] of Object.entries(SLOTS)) {
    await page.getByRole('button', { name: new RegExp(`^${time} Sun,? 1 Jun`) }).click();
    await shows(time, Math.min(count, 50));
  }
  await press(page, 'Show more');
  await shows('20:00', 52);
  await assertAccessible(page);

  const last = page.locator('.sales').getByRole('link').last();
  await last.scrollIntoViewIfNeeded();
  const place = await last.boundingBox();
  await last.click();
  await see(page, 'Terms of the sale');
  await page.goBack();
  await shows('20:00', 52);
  assert.deepEqual(await last.boundingBox(), place);

  await page.goto('/?brand=House 20:00');
  await shows('20:00', 52);
});
