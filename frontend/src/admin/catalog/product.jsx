/** @import { Product } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { language, locale } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Field, Form, Select, TextArea } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { changed, MoneyField, readMoney } from '../ui/fields.jsx';
import { Page, Split } from '../ui/layout.jsx';
import { PictureField } from './picture.jsx';

/** @param {{ currency: string }} props */
function CurrencyField({ currency }) {
  const names = new Intl.DisplayNames(locale, { type: 'currency' });
  const codes = new Set([currency, ...Intl.supportedValuesOf('currency')]);
  const options = [...codes].map((code) => [code, `${code} · ${names.of(code)}`]);
  return (
    <Select
      label={t('products.currency')}
      name="currency"
      options={options}
      defaultValue={currency}
    />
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

/** @param {{ product: Product }} props */
function Actions({ product: { id, name } }) {
  const remove = () =>
    ask({
      title: t('products.deleteTitle', { name }),
      text: t('products.deleteText'),
      confirm: t('delete'),
      danger: true,
      action: () => api.delete('/admin/products/{id}', { id }).then(() => go('/admin/products')),
    });
  return (
    <>
      <Button kind="danger" action={remove}>
        {t('delete')}
      </Button>
      <a class="button" href={`/admin/sales/new?product=${id}`}>
        {t('sales.new')}
      </a>
    </>
  );
}

/** @type {View} */
export async function productView({ id, signal }) {
  const product = id ? await api.get('/admin/products/{id}', { id, signal }) : undefined;
  const currency = product?.currency ?? (await usualCurrency(signal));

  /** @param {Values} values @param {{ initial: Values }} form */
  async function save(values, { initial }) {
    const saved = await (product
      ? api.patch('/admin/products/{id}', { id, body: changed(read(initial), read(values)) })
      : api.post('/admin/products', { body: read(values) }));
    toast(t('saved'));
    await go(`/admin/products/${saved.id}`, { replace: true });
  }
  return (
    <Page
      title={product?.name ?? t('products.new')}
      back={['/admin/products', t('nav.products')]}
      actions={product && <Actions product={product} />}
    >
      <Form action={save} submit={t('save')}>
        <Split
          side={
            <Card title={t('picture.title')}>
              <PictureField name="image_url" url={product?.image_url} />
            </Card>
          }
        >
          <div class="card stack">
            <Field
              label={t('column.name')}
              name="name"
              defaultValue={product?.name}
              required
              maxLength={200}
            />
            <Field
              label={t('products.title')}
              name="title"
              defaultValue={product?.title}
              maxLength={300}
            />
            <Field
              label={t('products.brand')}
              name="brand"
              defaultValue={product?.brand}
              maxLength={100}
            />
            <TextArea
              label={t('products.description')}
              name="description"
              defaultValue={product?.description}
              rows={6}
              maxLength={5000}
            />
            <div class="columns">
              <MoneyField
                label={t('products.listPrice')}
                name="list_price"
                minor={product?.list_price}
                currency={currency}
                hint={t('products.listPriceHint')}
              />
              <CurrencyField currency={currency} />
            </div>
          </div>
        </Split>
      </Form>
    </Page>
  );
}
