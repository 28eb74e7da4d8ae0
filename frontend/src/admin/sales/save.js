// Saves a sale's form, after any questions that its values call for.

/** @import { NewSale, Product, Sale, SaleChanges } from '#api' */
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { money } from '../../lib/format.js';
import { t } from '../i18n.js';
import { confirmOverwrite, requireConsent } from '../ui/questions.js';
import { immediateEffect, isFarAbove } from './consequences.js';
import { waitersOf } from './parts.jsx';

/** @param {number} price @param {Product} product */
async function confirmHighPrice(price, { list_price, currency }) {
  if (!isFarAbove(price, list_price)) return;
  await requireConsent({
    title: t('sales.highPriceTitle', { price: money(price, currency) }),
    text: t('sales.highPriceText', { listPrice: money(list_price, currency) }),
    confirm: t('sales.highPrice'),
  });
}

/** A cut also lowers what everyone in line pays. @param {number} price @param {Sale} sale */
async function confirmCut(price, sale) {
  const count = waitersOf(sale);
  if (price >= sale.price || !count) return;
  const prices = { from: money(sale.price, sale.currency), to: money(price, sale.currency) };
  await requireConsent({
    title: t('sales.cutTitle', prices),
    text: t('sales.cutText', { count, ...prices }),
    confirm: t('sales.cut'),
  });
}

/** A sale in the shape in which its form sends it. @param {Sale} sale */
const asSent = (sale) => ({
  ...sale,
  shipping_rates: sale.shipping_rates ?? [],
  variants: sale.variants
    .filter(({ name }) => name)
    .map(({ name, sku, total_stock }) => ({ name, sku, total_stock })),
});

/** @param {Product} product @param {Omit<NewSale, 'product_id'>} terms */
export async function createSale(product, terms) {
  await confirmHighPrice(terms.price, product);
  return api.post('/admin/sales', { body: { ...terms, product_id: product.id } });
}

/** @param {Sale} opened the sale as its form first showed it @param {SaleChanges} body */
export async function editSale(opened, body) {
  const { id } = opened;
  // Since the form was opened, the sale may have been published, edited or joined.
  const sale = await api.get('/admin/sales/{id}', { id });
  await confirmOverwrite(asSent(opened), asSent(sale), body);
  if (body.price !== undefined) {
    await confirmHighPrice(body.price, sale.product);
    await confirmCut(body.price, sale);
  }
  const effect = immediateEffect(sale, body, now());
  if (effect) {
    await requireConsent({
      title: t(`atOnce.${effect}.title`),
      text: t(`atOnce.${effect}.text`),
      confirm: t(`atOnce.${effect}.confirm`),
      danger: true,
    });
  }
  return api.patch('/admin/sales/{id}', { id, body });
}
