// What has been done to a sale, in the words and units of its form.

/** @import { Sale, SaleEvent, ShippingRate } from '#api' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { duration, money, number } from '../../lib/format.js';
import { translate } from '../../lib/i18n.js';
import { loadList } from '../../lib/pages.js';
import { countryName } from '../../ui/countries.jsx';
import { useLoaded } from '../../ui/hooks.js';
import { Paged } from '../../ui/paged.jsx';
import { Card, Loading } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { shopTime, TimelineEntry } from '../ui/layout.jsx';

const HISTORY_PAGE = 8;
const MAX_NAMED_COUNTRIES = 3;

/** @typedef {{ name: string, sku?: string, total_stock?: number }} Size */

/** @param {Size} size */
const sizeText = ({ name, sku, total_stock }) =>
  joined([name, sku && `(${sku})`, total_stock !== undefined && `× ${number(total_stock)}`], ' ');

/** @param {ShippingRate} rate @param {string} currency */
function rateText({ countries, fee }, currency) {
  const count = countries.length;
  const places =
    count > MAX_NAMED_COUNTRIES
      ? t('shipping.countries', { count })
      : joined(countries.map(countryName), ', ');
  return `${places} ${money(fee, currency)}`;
}

/** @param {string} name @param {any} value @param {string} currency @returns {string} */
function valueText(name, value, currency) {
  if (value === null || value.length === 0) return t('change.none');
  if (typeof value === 'boolean') return t(value ? 'change.yes' : 'change.no');
  if (name.endsWith('_at')) return shopTime(value);
  if (name.endsWith('_seconds')) return duration(value);
  switch (name) {
    case 'price':
    case 'shipping_fee':
      return money(value, currency);
    case 'mode':
      return t(`mode.${/** @type {Sale['mode']} */ (value)}`);
    case 'challenge_policy':
      return t(`policy.${/** @type {Sale['challenge_policy']} */ (value)}`);
    case 'variants':
      return joined(value.map(sizeText));
    case 'shipping_rates':
      return joined(value.map((/** @type {ShippingRate} */ rate) => rateText(rate, currency)));
    default:
      return typeof value === 'number' ? number(value) : `${value}`;
  }
}

/** A term that this page has no name for is left out. @param {Record<string, unknown>} terms @param {string} currency */
const termLines = (terms, currency) =>
  Object.entries(terms).flatMap(([field, value]) => {
    const name = translate(`fieldName.${field}`);
    if (!name || value === undefined) return [];
    return t('change.line', { name, value: valueText(field, value, currency) });
  });

/** @param {SaleEvent} event @param {string} currency @returns {string[]} */
function linesOf({ action, changes }, currency) {
  const asked = Object(changes);
  switch (action) {
    case 'created': {
      const { price, starts_at, ends_at } = asked;
      return termLines({ price, starts_at, ends_at }, currency);
    }
    case 'edited':
      return termLines(asked, currency);
    case 'stock_adjusted':
      return [
        joined([asked.variant_name, `${asked.delta > 0 ? '+' : ''}${number(asked.delta)}`], ' '),
      ];
    case 'variant_added':
      return [sizeText(asked)];
    case 'variant_edited':
      return [joined([asked.variant_name, sizeText(asked)], ' → ')];
    case 'excluded':
      return [t('groups.size', { count: asked.purchases })];
    default:
      return [];
  }
}

/** @param {SaleEvent} event */
function titleOf({ action, changes }) {
  const { published, archived, copy_of } = Object(changes);
  if (copy_of) return t('saleEvent.copied');
  if (action === 'edited' && typeof published === 'boolean')
    return t(published ? 'saleEvent.published' : 'saleEvent.unpublished');
  if (typeof archived === 'boolean') return t(archived ? 'archive.done' : 'archive.restored');
  return t(`saleEvent.${/** @type {'created'} */ (action)}`);
}

/** It changes with whatever a colleague does to the sale, and not with what buyers do. @param {Sale} sale */
const settingsOf = (sale) =>
  JSON.stringify(sale, (name, value) =>
    ['available', 'availability', 'waiters'].includes(name) ? undefined : value,
  );

/** @param {{ event: SaleEvent, currency: string }} props */
function HistoryEntry({ event, currency }) {
  const lines = linesOf(event, currency).map((line, place) => (
    <>
      {place > 0 && <br />}
      {line}
    </>
  ));
  return <TimelineEntry event={event} what={titleOf(event)} note={lines.length > 0 && lines} />;
}

/** @param {{ sale: Sale }} props */
export function HistoryCard({ sale }) {
  const { id, currency } = sale;
  const history = useLoaded(
    () =>
      loadList((cursor) =>
        api.get('/admin/sales/{id}/history', { id, query: { cursor, limit: HISTORY_PAGE } }),
      ),
    [settingsOf(sale)],
  );
  return (
    <Card title={t('history.title')}>
      {history ? (
        <Paged list={history}>
          {(events) => (
            <ol class="timeline">
              {events.map((event) => (
                <HistoryEntry event={event} currency={currency} />
              ))}
            </ol>
          )}
        </Paged>
      ) : (
        <Loading />
      )}
    </Card>
  );
}
