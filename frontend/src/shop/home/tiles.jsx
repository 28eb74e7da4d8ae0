/** @import { Product, Sale } from '#api' */
/** @import { Child } from '#types' */
import { now } from '../../lib/clock.js';
import { dateTime, money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { useTicking } from '../../ui/hooks.js';
import { Badge, Picture } from '../../ui/parts.jsx';
import { ModeBadge, Price, StockBar, stockText } from '../parts.jsx';
import { awaitsDraw, isRestricted, statusAt } from '../sale/phase.js';

/** @param {{ product: Product, children: Child }} props */
const Caption = ({ product, children }) => (
  <>
    <Picture src={product.image_url} small />
    {product.brand && <p class="eyebrow">{product.brand}</p>}
    <h3>{children}</h3>
  </>
);

/** @param {{ sale: Sale }} props */
export function SaleTile({ sale }) {
  const status = useTicking(() => statusAt(sale, now()));
  const restricted = useTicking(() => isRestricted(sale, now()));
  const over = status === 'ended' || (status === 'live' && sale.availability === 'sold_out');
  return (
    <li class={over ? 'tile over' : 'tile'}>
      <Caption product={sale.product}>
        <a href={`/sales/${sale.id}`}>{sale.product.name}</a>
      </Caption>
      {status === 'paused' ? (
        <Badge tone="warn">{t('offer.paused')}</Badge>
      ) : (
        <ModeBadge sale={sale} />
      )}
      <Price sale={sale} />
      {status === 'live' && sale.mode !== 'draw' && !awaitsDraw(sale) && <StockBar sale={sale} />}
      <p class="small quiet">
        {status === 'upcoming'
          ? t('home.from', { time: dateTime(sale.starts_at) })
          : stockText(sale, status)}
      </p>
      {sale.invitation_only && restricted && <p class="small quiet">{t('sale.invitedOnly')}</p>}
    </li>
  );
}

/** A product with no sale on this page. @param {{ product: Product, note?: string }} props */
export const ProductTile = ({ product, note }) => (
  <li class="tile">
    <Caption product={product}>{product.name}</Caption>
    <p>{money(product.list_price, product.currency)}</p>
    {note && <p class="small quiet">{note}</p>}
  </li>
);

/** @param {{ title: string, tiles: Child[] }} props */
export const Shelf = ({ title, tiles }) =>
  tiles.length ? (
    <section class="stack">
      <h2>{title}</h2>
      <ul class={tiles.length < 4 ? 'tiles few' : 'tiles'}>{tiles}</ul>
    </section>
  ) : null;
