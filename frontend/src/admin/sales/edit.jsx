// Makes a sale or edits one.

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
import { Form, Select } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Card } from '../../ui/parts.jsx';
import { allProducts, NoProducts } from '../catalog/products.jsx';
import { t } from '../i18n.js';
import { changed, MoneyField, readMoney } from '../ui/fields.jsx';
import { Page } from '../ui/layout.jsx';
import { createSale, editSale } from './save.js';
import { readShipping, ShippingCard } from './shipping.jsx';
import { AccessCard, PaymentCard, readTerms, ScheduleCard } from './terms.jsx';
import { readStock, StockFields } from './variants.jsx';

/**
 * @param {object} props
 * @param {Sale} [props.sale] the one that is edited
 * @param {Product[]} props.products
 * @param {Product} props.first the product chosen at first
 * @param {Shop} props.settings
 * @param {string} props.back
 */
function SaleForm({ sale, products, first, settings, back }) {
  const [product, setProduct] = useState(first);
  const canVerify = settings.code_logins.length > 0;
  const [verifiedOnly, setVerifiedOnly] = useState(sale?.require_verified ?? canVerify);
  // Buyers take part from the start, or from when a lobby opens.
  const [opened] = useState(!!sale?.published && Date.parse(opensAt(sale)) <= now());
  const { currency } = sale ?? product;

  /** @param {Values} values */
  const read = (values) => ({
    price: readMoney(values, 'price', currency),
    ...(!opened && readStock(values)),
    ...readTerms(values, opened ? sale?.mode : undefined),
    ...readShipping(values, currency),
  });

  /** @param {Values} values @param {{ initial: Values }} form */
  async function save(values, { initial }) {
    const terms = read(values);
    let saved;
    if (sale) {
      const body = changed(read(initial), terms);
      // Left out, it would be turned on by a change to a draw or a fair start.
      if (body.mode) body.require_verified = terms.require_verified;
      saved = await editSale(sale, body);
    } else {
      saved = await createSale(product, /** @type {NewSale} */ (terms));
    }
    toast(t('saved'));
    await go(`/admin/sales/${saved.id}`);
  }

  const listPrice = money(product.list_price, product.currency);
  return (
    <Form
      action={save}
      submit={t(sale ? 'save' : 'sales.saveDraft')}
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
        opened={opened}
        timeZone={settings.time_zone}
        verifiedOnly={verifiedOnly}
      />
      <AccessCard
        sale={sale}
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
  const [sale, settings] = await Promise.all([
    id ? api.get('/admin/sales/{id}', { id, signal }) : undefined,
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
    <Page title={t(sale ? 'sales.edit' : 'sales.new')} back={back}>
      {first ? (
        <div class="sheet">
          <SaleForm
            sale={sale}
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
