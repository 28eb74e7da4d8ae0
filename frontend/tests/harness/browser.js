/** @import { BrowserContextOptions, Locator, Page } from 'playwright-core' */
/** @import { TestContext } from 'node:test' */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { findProgram } from './programs.js';
import { eventually, PATIENCE_MS } from './server.js';
import { newBuyer, newSale, server, signedIn } from './shop.js';

const RETURN_EVERY_MS = 300;

const executablePath = findProgram('CHROMIUM', [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
]);

export const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });

/**
 * A tab in a browser of its own. The test fails if any of that browser's pages throws, breaks the
 * content security policy or calls another host than its own and the `others`.
 * @param {Pick<TestContext, 'after'>} test @param {{ token: string }} [user] @param {BrowserContextOptions} [options]
 * @param {string[]} [others] origins
 */
export async function visitor(test, user, options, others = []) {
  const viewport = { width: 390, height: 844 };
  const context = await browser.newContext({
    baseURL: server.origin,
    locale: 'en-US',
    viewport,
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  if (user)
    await context.addCookies([
      { name: 'flashsale_session', value: user.token, url: server.origin },
    ]);
  /** @type {string[]} */
  const faults = [];
  context.on('weberror', (fault) => faults.push(`${fault.error().stack}`));
  context.on(
    'console',
    (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()),
  );
  context.on('request', (request) => {
    const url = request.url();
    const origins = [options?.baseURL ?? server.origin, ...others];
    if (!origins.includes(new URL(url).origin) && !url.startsWith('data:')) faults.push(url);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

const administrator = await signedIn(server.admin);

/** @param {Pick<TestContext, 'after'>} test @param {BrowserContextOptions} [options] */
export const consoleTab = (test, options) =>
  visitor(test, administrator, { viewport: { width: 1280, height: 800 }, ...options });

/** Waits for the button to be enabled, as a person would. @param {Page | Locator} within @param {string} name */
export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();

/** @param {Page} page @param {string} name */
export const follow = (page, name) =>
  page.getByRole('main').getByRole('link', { name }).first().click();

/** @param {Page} page @param {string | RegExp} text */
export const see = (page, text) => page.getByRole('main').getByText(text).first().waitFor();

/** As when the tab is shown again, which spares a test the wait for the next poll. @param {Page} page */
export const wake = (page) =>
  page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));

/** Looks as someone who keeps coming back to the tab. @param {Page} page @param {string | RegExp} text */
export const seeOnReturn = (page, text) =>
  eventually(`${text}`, async () => {
    await wake(page);
    await sleep(RETURN_EVERY_MS);
    return page.getByRole('main').getByText(text).first().isVisible();
  });

/** @param {Page} page @param {string | RegExp} text */
export async function assertAbsent(page, text) {
  assert.equal(await page.getByRole('main').getByText(text).count(), 0, `${text}`);
}

/** @param {Page | Locator} within @param {Record<string, string>} values by label */
export async function fillIn(within, values) {
  for (const [label, value] of Object.entries(values)) {
    await within.getByLabel(label, { exact: true }).filter({ visible: true }).last().fill(value);
  }
}

/** Fills in the open dialog, confirms it and waits for it to close. @param {Page} page @param {string} name */
export async function confirm(page, name, values = {}) {
  const dialog = page.getByRole('dialog');
  await fillIn(dialog, values);
  await press(dialog, name);
  await dialog.waitFor({ state: 'hidden' });
}

/** Gives a function for the answer to the challenge that is on show. @param {Page} page */
export function challengeSolver(page) {
  /** @type {Map<string | null, string>} */
  const ids = new Map();
  page.on('response', async (response) => {
    if (!response.url().endsWith('/challenges') || !response.ok()) return;
    const { media, id } = await response.json().catch(() => ({}));
    ids.set(media, id);
  });
  const shown = () => page.locator('.challenge [src]').getAttribute('src');
  return async () =>
    server.answerTo(await eventually('a challenge', async () => ids.get(await shown())));
}

/** Opens a new sale as a new buyer. @param {Pick<TestContext, 'after'>} test @param {Parameters<typeof newSale>[0]} [terms] @param {BrowserContextOptions} [options] */
export async function buyerAtSale(test, terms, options) {
  const [sale, buyer] = await Promise.all([newSale(terms), newBuyer()]);
  const page = await visitor(test, buyer, options);
  await page.goto(`/sales/${sale.id}`);
  return { sale, buyer, page };
}

/** Waits until the button would act if it were pressed. @param {Page} page @param {string} name */
export const enabled = (page, name) =>
  page.getByRole('button', { name, disabled: false }).waitFor();

/** @param {Page} page */
export async function assertAccessible(page) {
  await page.locator('h1').waitFor({ state: 'attached' });
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
    page.url(),
  );
}
