// A shop under its own name, from its first run.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import {
  assertAccessible,
  confirm,
  consoleTab,
  fillIn,
  follow,
  press,
  see,
  visitor,
} from '../harness/browser.js';
import { startMailServer } from '../harness/mail-server.js';
import { eventually, startUp } from '../harness/server.js';
import { at, fromNow, merchant, newSale, ok } from '../harness/shop.js';

/** @param {Page} page @param {string} color */
async function drawing(page, color, width = 1200, height = 900) {
  const url = await page.evaluate(
    (drawn) => {
      const { width, height } = drawn;
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
      pen.fillStyle = drawn.color;
      pen.fillRect(0, 0, width, height);
      pen.clearRect(width / 3, height / 3, width / 3, height / 3);
      return canvas.toDataURL();
    },
    { color, width, height },
  );
  return {
    name: `${color}.png`,
    mimeType: 'image/png',
    buffer: Buffer.from(url.split(',')[1] ?? '', 'base64'),
  };
}

test('a merchant opens an empty shop and publishes a sale worth posting, in the console alone', async (t) => {
  const mail = await startMailServer();
  const up = await startUp([], {
    FLASHSALE_SMTP_URL: mail.url,
    FLASHSALE_MAIL_FROM: 'shop@example.com',
  });
  t.after(up.stop);
  const baseURL = up.origin;
  const link = await eventually('the link', () => up.output().match(/\S+#token=\S+/)?.[0]);
  const office = await visitor(t, undefined, {
    baseURL,
    viewport: { width: 1280, height: 800 },
    timezoneId: 'Asia/Kolkata',
  });
  const owner = {
    'Your name': 'Owner',
    'Mobile number or e-mail': 'owner@example.com',
    Password: 'a long password',
  };
  await office.goto(link);
  await see(office, 'Open your shop');
  await office.reload();
  await fillIn(office, owner);
  await assertAccessible(office);
  await press(office, 'Become the owner');
  await see(office, 'The shop has no name of its own');
  await assertAccessible(office);

  const stranger = await visitor(t, undefined, { baseURL });
  await stranger.goto(link);
  await fillIn(stranger, owner);
  await press(stranger, 'Become the owner');
  await see(stranger, 'This link no longer works');

  await follow(office, 'Edit the details');
  await fillIn(office, {
    'Shop name': 'Fellrun',
    'E-mail address': 'hello@example.com',
    'Accent colour': 'yellowish',
  });
  await office.getByLabel('Country').selectOption('IN');
  await office.getByLabel('Usual currency').selectOption('INR');
  await office.setInputFiles('[type=file]', await drawing(office, 'darkgreen', 128, 128));
  await office.locator('img.emblem').waitFor();
  await press(office, 'Save');
  await office.locator('[name=accent_color][aria-invalid=true]').waitFor();
  await fillIn(office, { 'Accent colour': '#ffd400' });
  await assertAccessible(office);
  await press(office, 'Save');
  await see(office, /Fellrun.*India.*Asia\/Kolkata.*INR/);
  await office.locator('header').getByText('Fellrun').waitFor();

  await fillIn(office, { 'Send a test message to': 'nobody@example.com' });
  await press(office, 'Send the test');
  await see(office, 'No such mailbox');
  await fillIn(office, { 'Send a test message to': 'owner@example.com' });
  await press(office, 'Send the test');
  await see(office, 'The mail server took the message');
  assert.match(mail.mails.join(), /^From: Fellrun <shop@example.com>$/m);

  for (const page of ['Terms and conditions', 'Privacy policy']) {
    await follow(office, page);
    await fillIn(office, { Text: '## Who may buy\n\nOne **pair** each.' });
    await office.getByText('How it will look').click();
    await office.getByRole('heading', { name: 'Who may buy' }).waitFor();
    await assertAccessible(office);
    await press(office, 'Publish');
  }

  await follow(office, 'New product');
  await fillIn(office, {
    Name: 'Ridge 2',
    'List price': '9000',
    Description: 'Grips **wet rock**.\n\n- 210 g',
  });
  const photos = await Promise.all(
    ['teal', 'tomato', 'navy'].map((color) => drawing(office, color)),
  );
  await office.setInputFiles('[type=file]', photos);
  await press(office, 'Move photo 3 earlier');
  await press(office, 'Remove photo 1');
  const shown = (await office.locator('[name=image_urls]').inputValue()).split('\n');
  await assertAccessible(office);
  await press(office, 'Save');
  await follow(office, 'New sale');
  await fillIn(office, { 'Sale price': '7500', Starts: fromNow(0).slice(0, 16), Units: '20' });
  await office.getByLabel('Challenge').selectOption('never');
  await office.getByLabel('Verified accounts only').uncheck();
  await press(office, 'Save as a draft');
  await press(office, 'Publish');
  const dialog = office.getByRole('dialog');
  await dialog.getByText('Nobody can pay for it online').waitFor();
  await assertAccessible(office);
  const saleUrl = office.url();
  await dialog.getByRole('link').click();
  await fillIn(office, { 'Where buyers reach the shop': 'drops.example.com' });
  await press(office, 'Save');
  await see(office, 'Open the console there');
  await office.goto(`${saleUrl}/edit`);
  await fillIn(office, { 'Your own checkout (optional)': 'https://example.com/pay' });
  await press(office, 'Save');
  await press(office, 'Publish');
  await confirm(office, 'Publish');
  await office.goto('/admin/shop');
  await see(office, 'Nothing is missing');
  await assertAccessible(office);

  const phone = stranger;
  await phone.goto('/');
  await see(phone, '₹7,500');
  await assertAccessible(phone);
  await follow(phone, 'Go to the sale');
  await phone.locator('.rich strong', { hasText: 'wet rock' }).waitFor();
  await phone.reload();
  const property = (/** @type {string} */ name) =>
    phone.locator(`meta[property="${name}"]`).getAttribute('content');
  assert.deepEqual(
    [await property('og:title'), await property('og:image')],
    ['Ridge 2', `https://drops.example.com${shown[0]}`],
  );
  await see(phone, 'you accept the shop’s terms');
  const fill = await phone
    .locator('.button.hot')
    .evaluate((it) => getComputedStyle(it).backgroundColor);
  assert.equal(fill, 'rgb(255, 212, 0)');
  assert.equal(await phone.locator('.strip img').count(), 1);
  for (const colorScheme of /** @type {const} */ (['dark', 'light'])) {
    await phone.emulateMedia({ colorScheme });
    await assertAccessible(phone);
  }
  await press(phone, 'See photo 1 whole');
  await press(phone.getByRole('dialog'), 'Next photo');
  await phone.locator(`.whole[src="${shown[1]}"]`).waitFor();
  await assertAccessible(phone);
  await press(phone, 'Close');
  await press(phone, 'Read the terms');
  await phone.getByRole('dialog').getByText('Who may buy').waitFor();
  await assertAccessible(phone);
  await press(phone, 'Close');

  const account = { login: 'buyer@example.com', password: 'a long password' };
  await phone.request.post('/api/v1/accounts', { data: { ...account, nickname: 'Buyer' } });
  await phone.request.post('/api/v1/sessions', { data: account });
  await phone.reload();
  await press(phone, 'Buy now');
  await phone.locator('main a[href^="/orders/"]').first().click();
  await follow(phone, 'Version 1');
  await see(phone, 'Who may buy');
  await assertAccessible(phone);
  await phone.getByRole('contentinfo').getByRole('link', { name: 'Privacy policy' }).click();
  await phone.getByRole('heading', { name: 'Privacy policy' }).waitFor();
  await phone.goto('/account');
  const [download] = await Promise.all([
    phone.waitForEvent('download'),
    press(phone, 'Download my data'),
  ]);
  assert.match(await readFile(await download.path(), 'utf8'), /Ridge 2/);
});

test('a second tab cannot overwrite a legal page unseen, and keeps its text', async (t) => {
  const page = await consoleTab(t);
  await page.goto('/admin/shop/pages/returns');
  await fillIn(page, { Text: 'Within 30 days.' });
  await ok(
    merchant.PUT('/admin/pages/{kind}', {
      params: { path: { kind: 'returns' } },
      body: { markdown: 'Within 14 days.' },
    }),
  );
  await press(page, 'Publish');
  await see(page, 'has been changed since you opened it');
  assert.equal(await page.getByLabel('Text').inputValue(), 'Within 30 days.');
  await page.reload();
  await press(page, 'Take it down');
  await confirm(page, 'Take it down');
  assert.deepEqual((await ok(merchant.GET('/shop'))).pages, []);
});

test('a plain description reads as it was typed until the merchant makes it Markdown', async (t) => {
  const description = '2*3*4 <cm>\n# 1';
  const sale = await newSale({}, { description, description_format: 'plain' });
  const page = await consoleTab(t);
  await page.goto(`/sales/${sale.id}`);
  assert.equal(await page.locator('.rich').innerText(), description);
  await page.goto(`/admin/products/${sale.product.id}`);
  await page.getByLabel('Read this text as Markdown').check();
  await press(page, 'Save');
  await page.getByText('Saved').waitFor();
  const product = await ok(merchant.GET('/admin/products/{id}', at(sale.product)));
  assert.equal(product.description_format, 'markdown');
});
