// Makes a sale, copies one (`?copy=`) or edits one.

/** @import { NewSale } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.js' */
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { h } from '../../lib/dom.js';
import { money } from '../../lib/format.js';
import { go } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { form, select, submit, valuesOf } from '../../ui/form.js';
import { card, toast } from '../../ui/parts.js';
import { allProducts } from '../catalog/all.js';
import { noProducts } from '../catalog/products.js';
import { t } from '../i18n.js';
import { changed, moneyField, readMoney } from '../ui/fields.js';
import { page } from '../ui/layout.js';
import { accessCard, arrange, paymentCard, readTerms, scheduleCard } from './terms.js';
import { stockEditor } from './variants.js';

/** @type {View} */
export default async function view({ id, query, signal }) {
  const sourceId = id || query.get('copy');
  const [sale, settings] = await Promise.all([
    sourceId ? api.get('/admin/sales/{id}', { id: sourceId, signal }) : undefined,
    shop,
    clockIsSet,
  ]);
  const products = sale ? [sale.product] : await allProducts(signal);
  const title = t(id ? 'sales.edit' : sale ? 'sales.copy' : 'sales.new');
  /** @type {[string, string]} */
  const back = sale
    ? [`/admin/sales/${sale.id}`, sale.product.name]
    : ['/admin/sales', t('nav.sales')];
  const first = products.find((each) => each.id === query.get('product')) ?? products[0];
  if (!first) return page({ title, back }, h('div.card', noProducts()));

  let product = first;
  const currency = () => (id && sale ? sale.currency : product.currency);
  const started = !!id && !!sale?.published && Date.parse(sale.starts_at) <= now();
  const stock = stockEditor(sale?.variants ?? []);
  const [priceHint, feeHint] = [h('span'), h('span')];

  /** @param {Values} values @param {HTMLFormElement} element */
  const read = (values, element) => ({
    price: readMoney(values, 'price', currency()),
    ...(!started && stock.read(values)),
    ...readTerms(values, element, currency()),
  });

  const element = form(
    async (values) => {
      const terms = read(values, element);
      const body = /** @type {NewSale} */ ({ ...terms, product_id: product.id });
      const saved = await (original
        ? api.patch('/admin/sales/{id}', { id, body: changed(original, terms) })
        : api.post('/admin/sales', { body }));
      toast(t('saved'));
      await go(`/admin/sales/${saved.id}`);
    },
    card(
      t('terms.offer'),
      h(
        'div.columns',
        select(
          t('column.product'),
          'product_id',
          products.map(({ id, name }) => [id, name]),
          { value: product.id, disabled: !!sale },
        ),
        moneyField(t('terms.price'), 'price', sale?.price, currency(), priceHint),
      ),
    ),
    card(t('stock.title'), started ? h('p.quiet', t('stock.fixed')) : stock.element),
    scheduleCard(sale, { isNew: !id, started }),
    accessCard(sale, settings),
    paymentCard(
      sale,
      moneyField(
        t('terms.shippingFee'),
        'shipping_fee',
        sale?.shipping_fee ?? 0,
        currency(),
        feeHint,
      ),
    ),
    h(
      'div.row',
      submit(t(id ? 'save' : 'sales.saveDraft')),
      h('a.button.bare', { href: back[0] }, t('dismiss')),
    ),
  );

  /** @param {Event} [event] */
  function follow(event) {
    product = products.find((each) => each.id === element.product_id.value) ?? product;
    const listPrice = money(product.list_price, product.currency);
    priceHint.textContent = t('terms.priceHint', { currency: currency(), listPrice });
    feeHint.textContent = t('terms.shippingFeeHint', { currency: currency() });
    arrange(element, event?.target);
  }
  element.onchange = follow;
  follow();
  const original = id ? read(valuesOf(element), element) : undefined;
  return page({ title, back }, h('div.sheet', element));
}
