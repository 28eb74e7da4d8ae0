/** @import { NewSale, Variant } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Fault, Field } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { NumberField } from '../ui/fields.jsx';
import { sum } from './chart.jsx';

/** A row's fields are named by their JSON pointers. @param {number} place @param {keyof Variant | ''} name */
const pointer = (place, name) => `variants/${place}/${name}`;

/** As the API compares them. @param {string} one @param {string} other */
export const sameName = (one, other) => one.trim().toLowerCase() === other.trim().toLowerCase();

/** @param {{ variant: Partial<Variant>, prefix?: string }} props */
export const NameFields = ({ variant: { name, sku }, prefix = '' }) => (
  <>
    <Field
      label={t('variant.name')}
      name={`${prefix}name`}
      defaultValue={name}
      required
      maxLength={100}
    />
    <Field label={t('variant.sku')} name={`${prefix}sku`} defaultValue={sku} maxLength={100} />
  </>
);

/** One figure of stock, or a row for each size or colour. @param {{ variants: Variant[] }} props */
export function StockFields({ variants }) {
  const [rows, setRows] = useState(
    /** @type {Partial<Variant>[]} */ (variants.filter(({ name }) => name)),
  );
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const shown = useRef(rows.length);
  // The focus goes to a new row, or to the button that adds one when a row is removed.
  useLayoutEffect(() => {
    const added = rows.length > shown.current;
    const selector = added ? `[name="${pointer(rows.length - 1, 'name')}"]` : '.add button';
    if (rows.length !== shown.current) Object(ref.current?.querySelector(selector)).focus();
    shown.current = rows.length;
  }, [rows]);
  return (
    <div class="stack" ref={ref}>
      {rows.length === 0 && (
        <div class="columns">
          <NumberField
            label={t('stock.total')}
            name="total_stock"
            defaultValue={variants.length ? sum(variants.map((it) => it.total_stock)) : undefined}
          />
        </div>
      )}
      {rows.map((row, place) => (
        <div class="variant-row" key={row}>
          <NameFields variant={row} prefix={pointer(place, '')} />
          <NumberField
            label={t('stock.total')}
            name={pointer(place, 'total_stock')}
            defaultValue={row.total_stock}
          />
          <Button kind="bare" action={() => setRows(rows.filter((other) => other !== row))}>
            {t('remove')}
          </Button>
        </div>
      ))}
      <div class="add">
        <Button action={() => setRows([...rows, {}])}>{t('variant.add')}</Button>
      </div>
    </div>
  );
}

/** @param {Values} values @returns {Pick<NewSale, 'total_stock' | 'variants'>} */
export function readStock(values) {
  /** @type {NonNullable<NewSale['variants']>} */
  const variants = [];
  for (let place = 0; values(pointer(place, 'name')); place++) {
    const name = values(pointer(place, 'name'));
    if (variants.some((other) => sameName(other.name, name)))
      throw new Fault(pointer(place, 'name'), t('field.duplicate'));
    variants.push({
      name,
      sku: values(pointer(place, 'sku')).trim() || undefined,
      total_stock: Number(values(pointer(place, 'total_stock'))),
    });
  }
  return variants.length ? { variants } : { variants, total_stock: Number(values('total_stock')) };
}
