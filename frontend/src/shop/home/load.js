// What the home page reads. `GET /home` holds only the first sales, so the rest come from the list.

/** @import { HomePage, Sale } from '#api' */
/** @import { LoadPage } from '../../lib/pages.js' */
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { loadAll, loadList, MAX_PAGE } from '../../lib/pages.js';
import { isOfBrand } from './brand.js';

/** The tab that is not a time slot. */
export const ALL = 'all';

/** Whether `home.sales` is every sale that has not ended. @param {HomePage} home */
export const holdsEverySale = ({ slots, sales }) =>
  slots.reduce((count, slot) => count + slot.sales, 0) <= sales.length;

/** A shop with many sales opens on the slot that started last. @param {HomePage} home */
function usualTab(home) {
  if (holdsEverySale(home)) return ALL;
  const started = home.slots.filter((slot) => Date.parse(slot.starts_at) <= now());
  return (started.at(-1) ?? home.slots[0])?.starts_at ?? ALL;
}

/** @param {{ starts_at?: string, limit?: number }} filter @returns {LoadPage<Sale>} */
const currentSales = (filter) => async (cursor) => {
  const page = await api.get('/sales', { query: { ...filter, cursor } });
  // Ended sales come last, so the first of them ends the list.
  const items = page.items.filter((sale) => sale.status !== 'ended');
  return { items, next_cursor: items.length === page.items.length ? page.next_cursor : undefined };
};

/** @param {Sale[]} items */
const listOf = (items) => loadList(async () => ({ items }));

/** @param {HomePage} home @param {string} tab */
function salesOfTab(home, tab) {
  const slot = home.slots.find(({ starts_at }) => starts_at === tab);
  if (!slot) return holdsEverySale(home) ? listOf(home.sales) : loadList(currentSales({}));
  const known = home.sales.filter((sale) => sale.starts_at === tab);
  return known.length >= slot.sales ? listOf(known) : loadList(currentSales({ starts_at: tab }));
}

/** @param {HomePage} home @param {string} brand */
async function salesOfBrand(home, brand) {
  const sales = holdsEverySale(home)
    ? home.sales
    : await loadAll(currentSales({ limit: MAX_PAGE }));
  return listOf(sales.filter((sale) => isOfBrand(sale.product, brand)));
}

/** @param {HomePage} home @param {{ brand: string | null, slot: string | null }} wanted */
export async function withSales(home, { brand, slot }) {
  if (brand) return { home, tab: ALL, sales: await salesOfBrand(home, brand) };
  const exists = slot === ALL || home.slots.some(({ starts_at }) => starts_at === slot);
  const tab = slot && exists ? slot : usualTab(home);
  return { home, tab, sales: await salesOfTab(home, tab) };
}
