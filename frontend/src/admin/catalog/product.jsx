/** @import { Product, ProductChanges } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api, ignore } from '../../lib/api.js';
import { language } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { ask } from '../../ui/dialog.jsx';
import { Field, Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Badge, Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { CurrencyField } from '../ui/currency.jsx';
import { Checkbox, changed, MoneyField, readMoney } from '../ui/fields.jsx';
import { applied, Page, Split } from '../ui/layout.jsx';
import { MarkdownField } from '../ui/markdown.jsx';
import { confirmOverwrite } from '../ui/questions.js';
import { PhotosField } from './photos.jsx';

/** The shop's or, if it has none, the newest product's. @param {AbortSignal} signal */
async function usualCurrency(signal) {
  const { currency } = await shop;
  if (currency) return currency;
  const { items } = await api.get('/admin/products', { query: { limit: 1 }, signal });
  return items[0]?.currency ?? (language === 'en' ? 'USD' : 'CNY');
}

/** @param {Values} values */
const read = (values) => ({
  name: values('name'),
  title: values('title'),
  brand: values('brand'),
  description: values('description'),
  description_format: values('is_markdown') ? /** @type {const} */ ('markdown') : undefined,
  image_urls: values('image_urls').split(/\r?\n/).filter(Boolean),
  currency: values('currency'),
  list_price: readMoney(values, 'list_price', values('currency')),
});

/** @param {{ product: Product }} props */
function Actions({ product: { id, name, archived } }) {
  const toggleArchived = () =>
    applied(
      api.patch('/admin/products/{id}', { id, body: { archived: !archived } }),
      t(archived ? 'archive.restored' : 'archive.done'),
    );
  const remove = () =>
    ask({
      title: t('products.deleteTitle', { name }),
      text: t('products.deleteText'),
      confirm: t('delete'),
      danger: true,
      async action() {
        await api.delete('/admin/products/{id}', { id }).catch(ignore('not_found'));
        await go('/admin/products');
      },
    });
  return (
    <>
      <Button kind="danger" action={remove}>
        {t('delete')}
      </Button>
      <Button action={toggleArchived}>{t(archived ? 'archive.restore' : 'archive.put')}</Button>
      {!archived && (
        <a class="button" href={`/admin/sales/new?product=${id}`}>
          {t('sales.new')}
        </a>
      )}
    </>
  );
}

/** A description that was stored as plain text stays so until the merchant says otherwise. @param {{ product?: Product }} props */
function DescriptionField({ product }) {
  const wasPlain = product?.description_format === 'plain';
  const [isPlain, setPlain] = useState(wasPlain);
  return (
    <>
      <MarkdownField
        label={t('products.description')}
        name="description"
        defaultValue={product?.description}
        rows={8}
        maxLength={5000}
        isPlain={isPlain}
      />
      {wasPlain && (
        <Checkbox
          label={t('markdown.use')}
          name="is_markdown"
          onChange={(event) => setPlain(!event.currentTarget.checked)}
        />
      )}
    </>
  );
}

/** @param {Product} opened the product as its form first showed it @param {ProductChanges} body */
async function edit(opened, body) {
  const { id } = opened;
  await confirmOverwrite(opened, await api.get('/admin/products/{id}', { id }), body);
  return api.patch('/admin/products/{id}', { id, body });
}

/** @type {View} */
export async function productView({ id, signal }) {
  const product = id ? await api.get('/admin/products/{id}', { id, signal }) : undefined;
  const currency = product?.currency ?? (await usualCurrency(signal));

  /** @param {Values} values @param {{ initial: Values }} form */
  async function save(values, { initial }) {
    const saved = await (product
      ? edit(product, changed(read(initial), read(values)))
      : api.post('/admin/products', { body: read(values) }));
    toast(t('saved'));
    await go(`/admin/products/${saved.id}`, { replace: true });
  }
  return (
    <Page
      title={product?.name ?? t('products.new')}
      back={['/admin/products', t('nav.products')]}
      tag={product?.archived && <Badge tone="plain">{t('archive.archived')}</Badge>}
      actions={product && <Actions product={product} />}
    >
      <Form action={save} submit={t('save')}>
        <Split
          side={
            <Card title={t('photos.title')}>
              <PhotosField name="image_urls" first={product?.image_urls} />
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
            <DescriptionField product={product} />
            <div class="columns">
              <MoneyField
                label={t('products.listPrice')}
                name="list_price"
                minor={product?.list_price}
                currency={currency}
                hint={t('products.listPriceHint')}
              />
              <CurrencyField label={t('products.currency')} name="currency" currency={currency} />
            </div>
          </div>
        </Split>
      </Form>
    </Page>
  );
}
