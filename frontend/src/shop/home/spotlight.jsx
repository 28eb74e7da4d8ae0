// The home page of a shop that has one thing on sale, which a grid would leave in a corner.

/** @import { HomePage, Sale } from '#api' */
import { t } from '../../lib/i18n.js';
import { Price } from '../parts.jsx';
import { Gallery } from '../sale/gallery.jsx';
import { StatusCard } from '../sale/summary.jsx';
import { holdsEverySale } from './load.js';

/** @param {HomePage} home */
export function onlySale(home) {
  const [sale, another] = home.sales;
  const isAlone = !another && home.featured.every(({ id }) => id === sale?.product.id);
  return isAlone && holdsEverySale(home) ? sale : undefined;
}

/** @param {{ sale: Sale }} props */
export const Spotlight = ({ sale }) => (
  <section class="sale spotlight">
    <Gallery product={sale.product} />
    <div class="stack">
      <div class="stack tight">
        <p class="eyebrow">{sale.product.brand}</p>
        <h2>
          <bdi>{sale.product.name}</bdi>
        </h2>
        <p class="quiet" dir="auto">
          {sale.product.title}
        </p>
        <Price sale={sale} withSaving />
      </div>
      <StatusCard sale={sale} stale={false} />
      <a class="button large hot" href={`/sales/${sale.id}`}>
        {t('home.toSale')}
      </a>
    </div>
  </section>
);
