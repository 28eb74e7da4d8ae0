/** @import { Banner, Brand, Product, Sale } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { shop } from '../../lib/session.js';
import { usePolled, useTicking } from '../../ui/hooks.js';
import { Paged } from '../../ui/paged.jsx';
import { Empty } from '../../ui/parts.jsx';
import { statusAt } from '../sale/phase.js';
import { isOfBrand } from './brand.js';
import { ALL, holdsEverySale, withSales } from './load.js';
import { SlotTabs } from './slots.jsx';
import { onlySale, Spotlight } from './spotlight.jsx';
import { ProductTile, SaleTile, Shelf } from './tiles.jsx';

const REFRESH_MS = 15_000;
const NEWEST_SHOWN = 4;

/** @param {{ banner: Banner }} props */
const BannerLink = ({ banner: { title, subtitle, image_url, link_url } }) => (
  <a class="banner" href={link_url} tabIndex={0}>
    <img src={image_url} alt="" />
    <strong>{title}</strong>
    {subtitle && <p>{subtitle}</p>}
  </a>
);

/** @param {{ brand: Brand }} props */
const BrandLink = ({ brand: { name, logo_url, link_url } }) => (
  <a class="button brand" href={link_url ?? `/?${new URLSearchParams({ brand: name })}`}>
    {logo_url && <img src={logo_url} alt="" loading="lazy" />}
    {name}
  </a>
);

/** @param {{ sales: Sale[] }} props */
function Sales({ sales }) {
  useTicking(() => sales.map((sale) => statusAt(sale, now())).join());
  const current = sales.filter((sale) => statusAt(sale, now()) !== 'ended');
  if (!current.length)
    return <Empty icon="bolt" title={t('home.emptyTitle')} text={t('home.emptyText')} />;
  /** @param {boolean} started */
  const tiles = (started) =>
    current
      .filter((sale) => Date.parse(sale.starts_at) <= now() === started)
      .map((sale) => <SaleTile key={sale.id} sale={sale} />);
  return (
    <>
      <Shelf title={t('home.live')} tiles={tiles(true)} />
      <Shelf title={t('home.upcoming')} tiles={tiles(false)} />
    </>
  );
}

/** @typedef {Awaited<ReturnType<typeof withSales>>} Contents */

/** @param {{ first: Contents, load: (signal: AbortSignal) => Promise<Contents>, name: string, brand: string | null }} props */
function Home({ first, load, name, brand }) {
  const { home, tab, sales } = usePolled(first, load, () => REFRESH_MS).value;
  const only = brand ? undefined : onlySale(home);
  // With few sales, the newest are all on the page already.
  const newest = home.sales.length > NEWEST_SHOWN ? home.newest : [];
  /** @param {Product[]} products */
  const tiles = (products) =>
    products
      .filter((product) => !brand || isOfBrand(product, brand))
      .map((product) => {
        const sale = [...home.sales, ...sales.items].find((it) => it.product.id === product.id);
        if (sale) return <SaleTile key={product.id} sale={sale} />;
        const note = holdsEverySale(home) ? t('home.noSale') : undefined;
        return <ProductTile key={product.id} product={product} note={note} />;
      });
  return (
    <div class="stack home">
      {brand ? (
        <div class="stack tight">
          <a class="quiet small" href="/">
            {t('home.allBrands')}
          </a>
          <h1>{brand}</h1>
        </div>
      ) : (
        <h1 class="unseen">{name}</h1>
      )}
      {!brand && home.banners.length > 0 && (
        <div class="banners">
          {home.banners.map((banner) => (
            <BannerLink banner={banner} />
          ))}
        </div>
      )}
      <div class="stack loose sales">
        {!brand && (home.slots.length > 1 || tab !== ALL) && (
          <SlotTabs slots={home.slots} current={tab} />
        )}
        {only ? (
          <Spotlight sale={only} />
        ) : (
          <Paged list={sales}>{(items) => <Sales sales={items} />}</Paged>
        )}
      </div>
      <Shelf title={t('home.featured')} tiles={tiles(only ? [] : home.featured)} />
      <Shelf title={t('home.newest')} tiles={tiles(newest).slice(0, NEWEST_SHOWN)} />
      {!brand && home.brands.length > 0 && (
        <section class="stack">
          <h2>{t('home.brands')}</h2>
          <div class="row">
            {home.brands.map((each) => (
              <BrandLink brand={each} />
            ))}
          </div>
        </section>
      )}
    </div>
  );
}

/** @type {View} */
export async function homeView({ query, signal }) {
  const wanted = { brand: query.get('brand'), slot: query.get('slot') };
  /** @param {AbortSignal} signal */
  async function load(signal) {
    const [home] = await Promise.all([api.get('/home', { signal }), clockIsSet]);
    return withSales(home, wanted);
  }
  const [first, { name }] = await Promise.all([load(signal), shop]);
  // A slot that starts while someone is browsing does not take the page from them.
  wanted.slot = first.tab;
  return <Home first={first} load={load} name={name} brand={wanted.brand} />;
}
