/** @import { Product } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.js' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { language, locale } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.js';
import { field, form, labelled, select, submit, valuesOf } from '../../ui/form.js';
import { button, card, toast } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { changed, moneyField, readMoney } from '../ui/fields.js';
import { page, split } from '../ui/layout.js';
import { pictureField } from './picture.js';

/** @param {string} value */
function currencyField(value) {
  const names = new Intl.DisplayNames(locale, { type: 'currency' });
  const codes = new Set([value, ...Intl.supportedValuesOf('currency')]);
  return select(
    t('products.currency'),
    'currency',
    [...codes].map((code) => [code, `${code} · ${names.of(code)}`]),
    { value },
  );
}

/** The newest product's, since a shop seldom has two. @param {AbortSignal} signal */
async function usualCurrency(signal) {
  const { items } = await api.get('/admin/products', { query: { limit: 1 }, signal });
  return items[0]?.currency ?? (language === 'en' ? 'USD' : 'CNY');
}

/** @param {Values} values */
const read = (values) => ({
  name: values('name'),
  title: values('title'),
  brand: values('brand'),
  description: values('description'),
  image_url: values('image_url'),
  currency: values('currency'),
  list_price: readMoney(values, 'list_price', values('currency')),
});

/** @param {Product} product */
function actions({ id, name }) {
  const remove = () =>
    ask(
      {
        title: t('products.deleteTitle', { name }),
        text: t('products.deleteText'),
        confirm: t('delete'),
        danger: true,
      },
      async () => {
        await api.delete('/admin/products/{id}', { id });
        await go('/admin/products');
      },
    );
  return [
    button(t('delete'), remove, 'danger'),
    h('a.button', { href: `/admin/sales/new?product=${id}` }, t('sales.new')),
  ];
}

/** @type {View} */
export default async function view({ id, signal }) {
  const product = id ? await api.get('/admin/products/{id}', { id, signal }) : undefined;
  const currency = product?.currency ?? (await usualCurrency(signal));
  const description = h('textarea', {
    name: 'description',
    rows: 6,
    maxLength: 5000,
    value: product?.description,
  });
  const element = form(
    async (values) => {
      const body = read(values);
      const saved = await (original
        ? api.patch('/admin/products/{id}', { id, body: changed(original, body) })
        : api.post('/admin/products', { body }));
      toast(t('saved'));
      await go(`/admin/products/${saved.id}`, { replace: true });
    },
    split(
      h(
        'div.card.stack',
        field(t('column.name'), 'name', { value: product?.name, required: true, maxLength: 200 }),
        field(t('products.title'), 'title', { value: product?.title, maxLength: 300 }),
        field(t('products.brand'), 'brand', { value: product?.brand, maxLength: 100 }),
        labelled(t('products.description'), description),
        h(
          'div.columns',
          moneyField(
            t('products.listPrice'),
            'list_price',
            product?.list_price,
            currency,
            t('products.listPriceHint'),
          ),
          currencyField(currency),
        ),
      ),
      card(t('picture.title'), pictureField('image_url', product?.image_url)),
    ),
    h('div', submit(t('save'))),
  );
  const original = product && read(valuesOf(element));
  return page(
    {
      title: product?.name ?? t('products.new'),
      back: ['/admin/products', t('nav.products')],
      actions: product && actions(product),
    },
    element,
  );
}
