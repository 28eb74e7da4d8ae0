// Paying through each provider, in a shop of its own that has all three fakes.

/** @import { NewSale } from '#api' */
/** @import { BrowserContextOptions, Page } from 'playwright-core' */
/** @import { TestContext } from 'node:test' */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import {
  assertAbsent,
  assertAccessible,
  press,
  see,
  seeOnReturn,
  visitor,
} from '../harness/browser.js';
import { startFake } from '../harness/providers.js';
import { startServer } from '../harness/server.js';
import { at, clientFor, fromNow, ok, orderIn } from '../harness/shop.js';

const PHONE = 'Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile Safari/537.36';

test('a buyer pays in the way that suits their browser', async (t) => {
  const fakes = await Promise.all([
    startFake('stripe'),
    startFake('alipay'),
    startFake('wechat_pay'),
  ]);
  const [stripe, alipay, wechat] = fakes;
  const shop = await startServer({
    ...Object.assign({}, ...fakes.map(({ settings }) => settings)),
    FLASHSALE_RATE_LIMITS: 'stripe_call=1/300',
  });
  t.after(() => Promise.all([shop, ...fakes].map(({ stop }) => stop())));
  const merchant = clientFor(shop.token, shop.origin);
  const goods = { name: 'Teapot', list_price: 9900, currency: 'CNY' };
  const product = await ok(merchant.POST('/admin/products', { body: goods }));
  /** @type {NewSale} */
  const terms = {
    product_id: product.id,
    price: 4900,
    total_stock: 10,
    starts_at: fromNow(-1),
    ends_at: fromNow(3600),
    challenge_policy: 'never',
    requires_shipping: false,
    published: true,
  };
  const sale = await ok(merchant.POST('/admin/sales', { body: terms }));
  const origins = fakes.map(({ origin }) => origin);

  /** @param {TestContext} t @param {BrowserContextOptions} [options] */
  async function atOrder(t, options) {
    const body = { buyers: [{ external_id: randomUUID() }] };
    const [session] = (await ok(merchant.POST('/admin/buyer-sessions', { body }))).items;
    assert.ok(session);
    const api = clientFor(session.token, shop.origin);
    const order = await orderIn({ api }, sale);
    const page = await visitor(t, session, { baseURL: shop.origin, ...options }, origins);
    await page.goto(`/orders/${order.id}`);
    return { api, order, page };
  }

  /** @param {Page} page @param {string} method */
  async function payWith(page, method) {
    await page.getByRole('radio', { name: method }).check();
    await page.getByRole('button', { name: /^Pay / }).dblclick();
  }

  /** @param {typeof stripe} fake @param {{ id: string }} order */
  async function payAt(fake, order) {
    const id = await shop.sql(`select session from checkouts where order_id = '${order.id}'`);
    await fake.control('pay', { ids: [id] });
    const { path, ...notice } = await fake.control('notice', { id });
    assert.ok((await fetch(shop.origin + path, { method: 'POST', ...notice })).ok);
  }

  await t.test('by a code on a desktop, and then sees a part refunded', async (t) => {
    const { order, page } = await atOrder(t, { viewport: { width: 1280, height: 800 } });
    await payWith(page, 'WeChat Pay');
    const code = page.getByRole('dialog').getByRole('img', { name: 'QR code' });
    await code.evaluate((/** @type {HTMLImageElement} */ image) => image.decode());
    await assertAccessible(page);
    await payAt(wechat, order);
    await see(page, 'The shop has your order');
    assert.equal(await code.count(), 0);
    await ok(merchant.POST('/admin/orders/{id}/refund', { ...at(order), body: { amount: 500 } }));
    await seeOnReturn(page, /¥5\b/);
  });

  await t.test('at the provider’s page on a phone', async (t) => {
    const { order, page } = await atOrder(t, { userAgent: PHONE });
    await payWith(page, 'Alipay');
    await page.getByText('alipay.trade.wap.pay').waitFor();
    assert.ok(page.url().startsWith(alipay.origin));
    await page.goto(`/orders/${order.id}`);
    await payWith(page, 'WeChat Pay');
    await page.getByText(`Sent by ${shop.origin}/`, { exact: true }).waitFor();
  });

  await t.test('at WeChat’s cashier inside WeChat, where Alipay is out of reach', async (t) => {
    const { order, page } = await atOrder(t, { userAgent: `${PHONE} MicroMessenger/8.0.50` });
    await see(page, /To use .?Alipay.*open this page in your browser/);
    const outcomes = ['fail', 'ok'];
    await page.exposeFunction('cashier', async (/** @type {object} */ parameters) => {
      await wechat.control('visit', { action: { type: 'wechat_jsapi', parameters } });
      return { err_msg: `get_brand_wcpay_request:${outcomes.shift()}` };
    });
    await page.addInitScript(
      'window.WeixinJSBridge = { invoke: (_, parameters, done) => cashier(parameters).then(done) }',
    );
    await payWith(page, 'WeChat Pay');
    await see(page, 'WeChat did not complete the payment');
    assert.equal(new URL(page.url()).search, '');
    await payWith(page, 'WeChat Pay');
    await see(page, 'Confirming your payment');
    await payAt(wechat, order);
    await see(page, 'The shop has your order');
  });

  await t.test('after waiting for their turn, with test money', async (t) => {
    const ahead = await atOrder(t);
    await ok(ahead.api.POST('/orders/{id}/payments', { ...at(ahead.order), body: {} }));
    const { order, page } = await atOrder(t);
    await page.clock.install();
    await page.reload();
    await see(page, 'is in test mode');
    await payWith(page, 'Card or other');
    await see(page, /Your turn to pay is in .?0[89]:/);
    await see(page, /2[34]:\d\d.? left to pay/);
    await page.route('https://checkout.example/**', (route) => route.fulfill({ body: 'Stripe' }));
    origins.push('https://checkout.example');
    await shop.sql('update checkout_turns set turn_at = now()');
    await page.clock.fastForward('09:10');
    await page.waitForURL('https://checkout.example/**');
    await payAt(stripe, order);
    await page.goto(`/orders/${order.id}`);
    await see(page, 'This was a test payment');
    await assertAbsent(page, 'is in test mode');
  });

  await t.test('and the console warns of test mode and a wrong signature', async (t) => {
    await fetch(`${shop.origin}/api/v1/alipay/notices`, { method: 'POST', body: 'sign=wrong' });
    const admin = await ok(merchant.POST('/sessions', { body: shop.admin }));
    const page = await visitor(t, admin, { baseURL: shop.origin });
    await page.goto('/admin/shop');
    const region = (/** @type {string} */ name) => page.getByRole('region', { name });
    await region('Stripe').getByText('Anyone can pay with test money').waitFor();
    await region('Alipay').getByText('could not be verified').waitFor();
    await press(region('WeChat Pay'), 'Check the settings');
    await region('WeChat Pay').getByText('accepts these settings').waitFor();
    await assertAccessible(page);

    const body = { ...terms, published: false };
    await page.goto(`/admin/sales/${(await ok(merchant.POST('/admin/sales', { body }))).id}`);
    await press(page, 'Publish');
    await page.getByRole('dialog').getByText('is in test mode').waitFor();
  });
});
