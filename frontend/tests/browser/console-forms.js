// What every form of the console does about unsaved text, uploads, lost answers and other tabs.

/** @import { Page } from 'playwright-core' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { confirm, consoleTab, fillIn, follow, press, see } from '../harness/browser.js';
import { at, merchant, ok } from '../harness/shop.js';

/** @param {string} q */
const productsNamed = async (q) =>
  (await ok(merchant.GET('/admin/products', { params: { query: { q } } }))).items;

/** @param {string} name */
const newProduct = (name) =>
  ok(merchant.POST('/admin/products', { body: { name, list_price: 500, currency: 'USD' } }));

/** The server acts on the next POST to `path`, and the page never hears of it. @param {Page} page @param {string} path */
const loseAnswer = (page, path) =>
  page.route(`**/api/v1${path}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });

test('a link, Back, a reload and Escape ask before they lose a form’s text', async (t) => {
  const page = await consoleTab(t);
  const question = page.getByRole('dialog', { name: 'Discard your changes?' });
  await page.goto('/admin/products');
  await follow(page, 'New product');
  await fillIn(page, { Name: 'Half a thought' });
  await follow(page, 'Products');
  await confirm(page, 'Keep editing');
  await page.evaluate(() => history.back());
  await confirm(page, 'Keep editing');
  await page.waitForURL('/admin/products/new');
  const [warning] = await Promise.all([
    page.waitForEvent('dialog'),
    page.evaluate(() => void setTimeout(() => location.reload())),
  ]);
  assert.equal(warning.type(), 'beforeunload');
  await warning.dismiss();
  assert.equal(await page.getByLabel('Name').inputValue(), 'Half a thought');
  await page.evaluate(() => history.back());
  await confirm(page, 'Discard');
  await page.getByRole('searchbox').fill('not worth a question');

  await page.getByRole('link', { name: 'Home page' }).click();
  await press(page.locator('section', { hasText: 'Brands' }), 'Add');
  await fillIn(page, { Name: 'Half a brand' });
  await page.keyboard.press('Escape');
  await press(question, 'Discard');
  await page.locator('dialog').first().waitFor({ state: 'detached' });
});

test('saving waits for a photo’s upload, and saves nothing if that fails', async (t) => {
  const product = await newProduct('Camera');
  const page = await consoleTab(t);
  let release = () => {};
  await page.route('**/admin/pictures', async (route) => {
    await new Promise((resolve) => {
      release = () => resolve(undefined);
    });
    await route.continue();
  });
  /** @param {Buffer} buffer */
  async function saveDuringUpload(buffer) {
    await Promise.all([
      page.waitForRequest('**/admin/pictures'),
      page.setInputFiles('[type=file]', { name: 'a.png', mimeType: 'image/png', buffer }),
    ]);
    await press(page, 'Save');
    release();
  }
  await page.goto(`/admin/products/${product.id}`);
  await fillIn(page, { Brand: 'Pinhole' });
  await saveDuringUpload(Buffer.from('text'));
  await see(page, 'Nothing was saved');
  assert.deepEqual(await productsNamed('Pinhole'), []);
  await saveDuringUpload(await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 40 } }));
  await page.getByText('Saved', { exact: true }).waitFor();
  assert.equal((await productsNamed('Pinhole'))[0]?.image_urls.length, 1);
});

test('a create whose answer is lost makes one thing, even if its form is then edited', async (t) => {
  const page = await consoleTab(t);
  /** @param {string} Name */
  async function saveUnheard(Name) {
    await page.goto('/admin/products/new');
    await fillIn(page, { Name, 'List price': '5' });
    await loseAnswer(page, '/admin/products');
    await press(page, 'Save');
    await page.locator('[role=alert] .notice').waitFor();
  }
  await saveUnheard('Boomerang');
  await press(page, 'Save');
  await page.getByRole('heading', { name: 'Boomerang' }).waitFor();
  await saveUnheard('Yo-yo');
  await fillIn(page, { 'List price': '6' });
  await press(page, 'Save');
  await see(page, 'Your earlier attempt did arrive');
  for (const name of ['Boomerang', 'Yo-yo']) assert.equal((await productsNamed(name)).length, 1);
});

test('an older tab keeps what was added to the home page, and asks before it replaces an edit', async (t) => {
  const page = await consoleTab(t);
  const brands = async () => (await ok(merchant.GET('/admin/home'))).brands;
  const before = await brands();
  t.after(() => ok(merchant.PATCH('/admin/home', { body: { brands: before } })));
  await page.goto('/admin/home');
  await press(page.locator('section', { hasText: 'Brands' }), 'Add');
  await ok(merchant.PATCH('/admin/home', { body: { brands: [{ name: 'Theirs' }] } }));
  await confirm(page, 'Save', { Name: 'Ours' });
  assert.deepEqual(await brands(), [{ name: 'Theirs' }, { name: 'Ours' }]);

  const product = await newProduct('Compass');
  await page.goto(`/admin/products/${product.id}`);
  await fillIn(page, { Brand: 'Ours' });
  await ok(merchant.PATCH('/admin/products/{id}', { ...at(product), body: { brand: 'Theirs' } }));
  await press(page, 'Save');
  await page.getByRole('dialog').getByText('changed elsewhere: Brand.').waitFor();
});

test('a refusal names a field that is not on show as people know it', async (t) => {
  const page = await consoleTab(t);
  await page.goto('/admin/products/new');
  await fillIn(page, { Name: 'Frame', 'List price': '5' });
  await page.locator('[name=image_urls]').evaluate((/** @type {HTMLInputElement} */ input) => {
    input.value = 'not a picture';
  });
  await press(page, 'Save');
  await see(page, /^Photos: Upload a picture/);
});
