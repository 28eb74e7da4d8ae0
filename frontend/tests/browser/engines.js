// A whole purchase in the two engines that the other tests do not use.

/** @import { TestContext } from 'node:test' */
/** @import { Tab } from '../harness/engines.js' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { firefoxTab, slowShop, webKitTab } from '../harness/engines.js';
import { ADDRESS, merchant, newSale, ok, registeredBuyer, server } from '../harness/shop.js';

const control = (/** @type {string} */ name) =>
  `//main//*[self::button or self::a][starts-with(., "${name}")][not(@aria-disabled="true")]`;
const field = (/** @type {string} */ name) => `//main//*[@name="${name}"]`;
const text = (/** @type {string} */ words) => `//main//*[contains(text(), "${words}")]`;

/** @param {TestContext} t @param {Tab} tab @param {Record<string, number>} delays */
async function purchase(t, tab, delays) {
  const variants = ['41', '42'].map((name) => ({ name, total_stock: 1 }));
  const sale = await newSale({ variants, challenge_policy: 'always' });
  const { login, password } = await registeredBuyer();
  const { origin, challengeIds } = await slowShop(t, delays);

  await tab.open(`${origin}/sales/${sale.id}`);
  await tab.click('//label[starts-with(., "42")]');
  await tab.click(control('Sign in to take part'));
  await tab.click(control('Use a password instead'));
  await tab.type(field('password'), password);
  await tab.type(field('login'), login);
  await tab.click(control('Sign in'));
  await tab.find('//*[@class="challenge"]//img');
  await tab.type('//*[@id="answer"]', await server.answerTo(challengeIds.at(-1) ?? ''));
  await tab.click(control('Buy now'));
  await tab.click(control('Check out'));
  const { country, region, ...lines } = ADDRESS;
  await tab.click(`${field('country')}/option[@value="${country}"]`);
  await tab.click(`${field('region')}/option[@value="${region}"]`);
  for (const [name, value] of Object.entries(lines)) await tab.type(field(name), value);
  await tab.click(control('Pay $49'));
  await tab.find(text('No money moves'));
  await tab.click(control('Pay $49'));
  await tab.find(text('The shop has your order'));

  const query = { sale_id: sale.id };
  const { items } = await ok(merchant.GET('/admin/orders', { params: { query } }));
  assert.deepEqual(
    items.map((order) => [order.status, order.variant_name, order.address?.country]),
    [['paid', '42', country]],
  );
}

const onLinux = { skip: process.platform !== 'linux' && 'WebKitGTK runs only on Linux' };

test('a whole purchase in Firefox', async (t) => purchase(t, await firefoxTab(t), {}));

test('a whole purchase in WebKit', onLinux, async (t) => purchase(t, await webKitTab(t), {}));

test('a whole purchase in WebKit, with slow files and settings', onLinux, async (t) =>
  purchase(t, await webKitTab(t), { '.js': 400, '.css': 800, '/shop': 400, '/me': 800 }),
);
