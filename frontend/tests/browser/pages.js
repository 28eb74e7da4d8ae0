// What must hold on every page.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertAccessible, consoleTab, see, visitor } from '../harness/browser.js';
import { ADDRESS, at, newBuyer, newSale, ok, orderIn } from '../harness/shop.js';

const MAX_COLD_LOAD_BYTES = 70_000;
const markup = (/** @type {string} */ place) => `<img id="injected" alt="${place}"><b>&amp;`;

/** @param {Page} page @param {Record<string, string[]>} paths and the places whose markup each must show */
async function tour(page, paths) {
  for (const [place, [path, shown]] of Object.entries(paths).entries()) {
    await page.emulateMedia({ colorScheme: place % 2 ? 'dark' : 'light' });
    await page.goto(path);
    await assertAccessible(page);
    for (const text of shown) await see(page, markup(text));
    assert.equal(await page.locator('#injected').count(), 0, path);
    assert.equal(await page.getByText('could not be shown').count(), 0, path);
    await page.setViewportSize({ width: 320, height: 640 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, path);
    await page.setViewportSize({ width: 1280, height: 800 });
  }
}

test('every page shows markup as text, fits a small phone and passes axe', async (t) => {
  const variants = [{ name: markup('variant'), total_stock: 2 }];
  const sale = await newSale(
    { variants },
    // Markdown reads an entity unless it is escaped.
    { name: markup('product'), description: markup('description').replace('&', '\\&') },
  );
  const buyer = await newBuyer(markup('nickname'));
  const order = await orderIn(buyer, sale);
  await ok(
    buyer.api.PUT('/orders/{id}/address', {
      ...at(order),
      body: { ...ADDRESS, line1: markup('address') },
    }),
  );

  await tour(await visitor(t), {
    '/sign-in': [],
    '/sign-in?by=password': [],
    '/register': [],
    '/reset': [],
    '/nowhere': [],
    '/admin': [],
    [`/sales/${sale.id}`]: ['product', 'variant', 'description'],
  });
  await tour(await visitor(t, buyer), {
    [`/?slot=${sale.starts_at}`]: ['product'],
    '/?dark': [],
    '/account': ['nickname'],
    '/orders': ['product'],
    [`/orders/${order.id}`]: ['product', 'variant', 'address'],
    [`/orders/${order.id}/demo-pay`]: ['product'],
  });
  await tour(await consoleTab(t), {
    '/admin/sales': ['product'],
    [`/admin/sales/${sale.id}`]: ['product', 'variant'],
    [`/admin/sales/${sale.id}/entrants`]: ['product', 'variant', 'nickname'],
    [`/admin/sales/${sale.id}/groups`]: ['product'],
    [`/admin/sales/${sale.id}/invitations`]: ['product'],
    '/admin/sales/new': [],
    '/admin/orders': ['product', 'nickname'],
    [`/admin/orders/${order.id}`]: ['product', 'nickname', 'address'],
    '/admin/products': ['product'],
    [`/admin/products/${sale.product.id}`]: ['product'],
    '/admin/home': [],
    '/admin/accounts': ['nickname'],
    [`/admin/accounts/${buyer.id}`]: ['nickname'],
    '/admin/tokens': [],
    '/admin/webhooks': [],
    '/admin/imports/shipments': [],
    '/admin/staff': [],
    '/admin/staff/activity': [],
    '/admin/security': [],
  });
});

test('the pages allow no inline script', async (t) => {
  const page = await visitor(t);
  for (const path of ['/', '/admin']) {
    const policy = (await page.goto(path))?.headers()['content-security-policy'] ?? '';
    assert.match(policy, /script-src 'self';/);
  }
});

test('a cold load is a page and a script, and at most 70 kB with its data', async (t) => {
  const sale = await newSale({ challenge_policy: 'always' });
  for (const path of ['/', `/sales/${sale.id}`]) {
    const page = await visitor(t, undefined, { locale: 'zh-CN' });
    await page.goto(path);
    await page.locator('h1').waitFor({ state: 'attached' });
    await page.locator('header nav').waitFor();
    const loaded = await page.evaluate(() =>
      /** @type {PerformanceResourceTiming[]} */ (performance.getEntries())
        .filter(({ encodedBodySize, initiatorType }) => encodedBodySize && initiatorType !== 'img')
        .map(({ name, encodedBodySize }) => ({ name, encodedBodySize })),
    );
    const bytes = loaded.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0);
    t.diagnostic(`${path}: ${bytes} bytes in ${loaded.length} responses`);
    assert.ok(bytes <= MAX_COLD_LOAD_BYTES, `${bytes} bytes`);
    const files = loaded.flatMap(({ name }) => name.match(/\/static\/\w+\/(.*)/)?.[1] ?? []);
    assert.deepEqual(files.sort(), ['shop.js']);
  }
});
