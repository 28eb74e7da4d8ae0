/** @import { Product } from '#api' */
import { api } from '../../lib/api.js';

/** Every product, for a list to choose from. @param {AbortSignal} signal */
export async function allProducts(signal) {
  /** @type {Product[]} */
  const products = [];
  /** @type {{ limit: number, cursor?: string }} */
  const query = { limit: 500 };
  do {
    const page = await api.get('/admin/products', { query, signal });
    products.push(...page.items);
    query.cursor = page.next_cursor;
  } while (query.cursor);
  return products;
}
