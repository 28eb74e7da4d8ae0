// Makes a sale, copies one (`?copy=`) or edits one.

/** @import { NewSale, Product, Sale, Shop } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { money } from '../../lib/format.js';
import { opensAt } from '../../lib/lobby.js';
import { go } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { confirmed } from '../../ui/dialog.jsx';
import { Form, Select } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Card } from '../../ui/parts.jsx';
import { allProducts, NoProducts } from '../catalog/products.jsx';
import { t } from '../i18n.js';
import { changed, MoneyField, readMoney } from '../ui/fields.jsx';
import { Page } from '../ui/layout.jsx';
import { waitersOf } from './parts.jsx';
import { readShipping, ShippingCard } from './shipping.jsx';
import { AccessCard, PaymentCard, readTerms, ScheduleCard } from './terms.jsx';
import { readStock, StockFields } from './variants.jsx';

/** A cut also lowers what everyone in line pays, so it is confirmed first. @param {string} id @param {number} price */
async function mayChangePrice(id, price) {
  // People may have joined since the form was opened.
  const sale = await api.get('/admin/sales/{id}', { id });
  const count = waitersOf(sale);
  if (price >= sale.price || !count) return true;
  const prices = { from: money(sale.price, sale.currency), to: money(price, sale.currency) };
  return confirmed({
    title: t('sales.cutTitle', prices),
    text: t('sales.cutText', { count, ...prices }),
    confirm: t('sales.cut'),
  });
}

/**
 * @param {object} props
 * @param {Sale} [props.sale] the one that is edited or copied
 * @param {boolean} props.isNew
 * @param {Product[]} props.products
 * @param {Product} props.first the product chosen at first
 * @param {Shop} props.settings
 * @param {string} props.back
 */
function SaleForm({ sale, isNew, products, first, settings, back }) {
  const edited = isNew ? undefined : sale;
  const [product, setProduct] = useState(first);
  const canVerify = settings.code_logins.length > 0;
  const [verifiedOnly, setVerifiedOnly] = useState(sale?.require_verified ?? canVerify);
  // Buyers take part from the start, or from when a lobby opens.
  const [opened] = useState(!!edited?.published && Date.parse(opensAt(edited)) <= now());
  const { currency } = edited ?? product;

  /** @param {Values} values */
  const read = (values) => ({
    price: readMoney(values, 'price', currency),
    ...(!opened && readStock(values)),
    ...readTerms(values, opened ? sale?.mode : undefined),
    ...readShipping(values, currency),
  });

  /** @param {Values} values @param {{ initial: Values }} form */
  async function save(values, { initial }) {
    let saved;
    if (edited) {
      const body = changed(read(initial), read(values));
      // Left out, it would be turned on by a change to a draw or a fair start.
      if (body.mode) body.require_verified = verifiedOnly;
      if (body.price !== undefined && !(await mayChangePrice(edited.id, body.price))) return;
      saved = await api.patch('/admin/sales/{id}', { id: edited.id, body });
    } else {
      const body = /** @type {NewSale} */ ({ ...read(values), product_id: product.id });
      saved = await api.post('/admin/sales', { body });
    }
    toast(t('saved'));
    await go(`/admin/sales/${saved.id}`);
  }

  const listPrice = money(product.list_price, product.currency);
  return (
    <Form
      action={save}
      submit={t(isNew ? 'sales.saveDraft' : 'save')}
      beside={
        <a class="button bare" href={back}>
          {t('dismiss')}
        </a>
      }
    >
      <Card title={t('terms.offer')}>
        <div class="columns">
          <Select
            label={t('column.product')}
            name="product_id"
            options={products.map(({ id, name }) => [id, name])}
            defaultValue={first.id}
            disabled={!!sale}
            onChange={(event) => setProduct(products[event.currentTarget.selectedIndex] ?? first)}
          />
          <MoneyField
            label={t('terms.price')}
            name="price"
            minor={sale?.price}
            currency={currency}
            hint={t('terms.priceHint', { currency, listPrice })}
          />
        </div>
      </Card>
      <Card title={t('stock.title')}>
        {opened ? (
          <p class="quiet">{t('stock.fixed')}</p>
        ) : (
          <StockFields variants={sale?.variants ?? []} />
        )}
      </Card>
      <ScheduleCard
        sale={sale}
        isNew={isNew}
        opened={opened}
        timeZone={settings.time_zone}
        onMode={(mode) =>
          setVerifiedOnly(verifiedOnly || mode === 'draw' || (mode === 'fair_start' && canVerify))
        }
      />
      <AccessCard
        sale={sale}
        isNew={isNew}
        shop={settings}
        verifiedOnly={verifiedOnly}
        onVerifiedOnly={setVerifiedOnly}
      />
      <ShippingCard sale={sale} currency={currency} />
      <PaymentCard sale={sale} />
    </Form>
  );
}

/** @type {View} */
export async function editSaleView({ id, query, signal }) {
  const sourceId = id || query.get('copy');
  const [sale, settings] = await Promise.all([
    sourceId ? api.get('/admin/sales/{id}', { id: sourceId, signal }) : undefined,
    shop,
    clockIsSet,
  ]);
  const products = sale ? [sale.product] : await allProducts();
  const first = products.find((each) => each.id === query.get('product')) ?? products[0];
  /** @type {[string, string]} */
  const back = sale
    ? [`/admin/sales/${sale.id}`, sale.product.name]
    : ['/admin/sales', t('nav.sales')];
  return (
    <Page title={t(id ? 'sales.edit' : sale ? 'sales.copy' : 'sales.new')} back={back}>
      {first ? (
        <div class="sheet">
          <SaleForm
            sale={sale}
            isNew={!id}
            products={products}
            first={first}
            settings={settings}
            back={back[0]}
          />
        </div>
      ) : (
        <div class="card">
          <NoProducts />
        </div>
      )}
    </Page>
  );
}
