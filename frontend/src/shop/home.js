/** @import { Banner, Brand, HomePage, Product, Sale } from '#api' */
/** @import { Child, View } from '#types' */
import { api, persist } from '../lib/api.js';
import { clockIsSet, everySecond, now } from '../lib/clock.js';
import { h, refill } from '../lib/dom.js';
import { dateTime, money, shortTimeLeft } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { shop } from '../lib/session.js';
import { poll } from '../lib/wait.js';
import { badge, empty, picture } from '../ui/parts.js';
import { price, stockBar, stockText } from './parts.js';
import { statusAt } from './sale/phase.js';

const REFRESH_MS = 15_000;
const NEWEST_SHOWN = 4;

/** @param {Product} product @param {Child} name */
const caption = (product, name) => [
  picture(product.image_url),
  product.brand && h('p.eyebrow', product.brand),
  h('h3', name),
];

/** @param {Sale} sale */
function saleTile(sale) {
  const status = statusAt(sale, now());
  const over = status === 'live' && sale.availability === 'sold_out';
  return h(
    over ? 'li.tile.over' : 'li.tile',
    caption(sale.product, h('a', { href: `/sales/${sale.id}` }, sale.product.name)),
    status === 'paused'
      ? badge('warn', t('offer.paused'))
      : sale.mode === 'draw' && badge('info', t('sale.draw')),
    price(sale),
    status === 'live' && sale.mode !== 'draw' && stockBar(sale),
    h('p.small.quiet', stockText(sale, status)),
  );
}

/** @param {Product} product @param {Sale[]} sales */
function productTile(product, sales) {
  const sale = sales.find((each) => each.product.id === product.id);
  if (sale) {
    const tile = saleTile(sale);
    if (statusAt(sale, now()) === 'upcoming')
      tile.lastChild?.replaceWith(
        h('p.small.quiet', t('home.from', { time: dateTime(sale.starts_at) })),
      );
    return tile;
  }
  return h(
    'li.tile',
    caption(product, product.name),
    h('p', money(product.list_price, product.currency)),
    h('p.small.quiet', t('home.noSale')),
  );
}

/** @param {string} title @param {Node[]} tiles */
const shelf = (title, tiles) =>
  tiles.length > 0 &&
  h('section.stack', h('h2', title), h(tiles.length < 4 ? 'ul.tiles.few' : 'ul.tiles', tiles));

/** A card for each start time. @param {Sale[]} sales */
function slots(sales) {
  /** @param {string} start */
  const slot = (start) =>
    h(
      'div.card.stack.slot',
      h(
        'div.row.spread',
        h('strong', dateTime(start, { weekday: 'short' })),
        h('span.badge.figures', { role: 'timer', 'data-tone': 'hot', 'data-start': start }),
      ),
      h('ul.stack', sales.filter((sale) => sale.starts_at === start).map(saleTile)),
    );
  return h('div.slots', [...new Set(sales.map((sale) => sale.starts_at))].map(slot));
}

/** @param {Banner} banner */
const bannerOf = ({ title, subtitle, image_url, link_url }) =>
  h(
    'a.banner',
    { href: link_url, tabIndex: 0 },
    h('img', { src: image_url, alt: '' }),
    h('strong', title),
    subtitle && h('p', subtitle),
  );

/** @param {HomePage} home @param {string | null} brand */
function shelves(home, brand) {
  const wanted = (/** @type {Product} */ product) => !brand || product.brand === brand;
  const sales = home.sales.filter((sale) => wanted(sale.product));
  const current = sales.filter((sale) => statusAt(sale, now()) !== 'ended');
  const upcoming = current.filter((sale) => Date.parse(sale.starts_at) > now());
  const live = current.filter((sale) => !upcoming.includes(sale));
  const tiles = (/** @type {Product[]} */ products) =>
    products.filter(wanted).map((product) => productTile(product, current));
  return [
    !current.length && empty('bolt', t('home.emptyTitle'), t('home.emptyText')),
    shelf(t('home.live'), live.map(saleTile)),
    upcoming.length > 0 && h('section.stack', h('h2', t('home.upcoming')), slots(upcoming)),
    shelf(t('home.featured'), tiles(home.featured)),
    shelf(t('home.newest'), tiles(home.newest).slice(0, NEWEST_SHOWN)),
  ];
}

/** @param {Brand} brand */
const brandLink = ({ name, logo_url, link_url }) =>
  h(
    'a.button.brand',
    { href: link_url ?? `/?${new URLSearchParams({ brand: name })}` },
    logo_url && h('img', { src: logo_url, alt: '', loading: 'lazy' }),
    name,
  );

/** @type {View} */
export default async function view({ query, signal }) {
  const load = () => api.get('/home', { signal });
  let [home, { name }] = await Promise.all([persist(load, { signal, tries: 4 }), shop, clockIsSet]);
  const brand = query.get('brand');
  const goods = h('div.stack.home');
  everySecond(signal, () => {
    const statuses = home.sales.map((sale) => statusAt(sale, now()));
    // Figures of stock can wait while someone is moving through the tiles by keyboard.
    if (!goods.querySelector(':focus-visible')) {
      refill(goods, [home, statuses], () => shelves(home, brand));
    }
    for (const timer of goods.querySelectorAll('[data-start]')) {
      const time = shortTimeLeft(timer.getAttribute('data-start') ?? '');
      timer.textContent = t('home.startsIn', { time });
    }
  });
  poll(
    signal,
    () => REFRESH_MS,
    async () => {
      home = await load();
    },
  );
  const { brands } = home;
  return h(
    'div.stack.home',
    !brand && h('h1.unseen', name),
    !brand && home.banners.length > 0 && h('div.banners', home.banners.map(bannerOf)),
    brand &&
      h('div.stack.tight', h('a.quiet.small', { href: '/' }, t('home.allBrands')), h('h1', brand)),
    goods,
    !brand &&
      brands.length > 0 &&
      h('section.stack', h('h2', t('home.brands')), h('div.row', brands.map(brandLink))),
  );
}
