/** @import { NewSale, Variant } from '#api' */
/** @import { Values } from '../../ui/form.js' */
import { h } from '../../lib/dom.js';
import { field } from '../../ui/form.js';
import { button } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { numberField } from '../ui/fields.js';

/** One figure of stock, or a row for each size or colour. @param {Variant[]} variants */
export function stockEditor(variants) {
  const plain = h(
    'fieldset.columns',
    numberField(t('stock.total'), 'total_stock', variants[0]?.total_stock),
  );
  const rows = h('div.stack');

  /** Each field is named by its JSON pointer, which follows its row's place. */
  function renumber() {
    plain.hidden = plain.disabled = rows.children.length > 0;
    [...rows.children].forEach((row, place) => {
      for (const input of row.querySelectorAll('input')) {
        input.name = `variants/${place}/${input.name.split('/').at(-1)}`;
      }
    });
  }

  /** @param {Variant} [variant] */
  function addRow(variant) {
    const remove = () => {
      row.remove();
      renumber();
      add.focus();
    };
    const row = h(
      'div.variant-row',
      field(t('variant.name'), 'name', { value: variant?.name, required: true, maxLength: 100 }),
      field(t('variant.sku'), 'sku', { value: variant?.sku, maxLength: 100 }),
      numberField(t('stock.total'), 'total_stock', variant?.total_stock),
      button(t('remove'), remove, 'bare'),
    );
    rows.append(row);
    renumber();
    return row;
  }

  const add = button(t('variant.add'), () => addRow().querySelector('input')?.focus());
  for (const variant of variants) if (variant.name) addRow(variant);

  return {
    element: [plain, rows, h('div', add)],
    /** @param {Values} values @returns {Pick<NewSale, 'total_stock' | 'variants'>} */
    read(values) {
      if (!plain.hidden) return { total_stock: Number(values('total_stock')) };
      const row = (/** @type {unknown} */ _, /** @type {number} */ place) => ({
        name: values(`variants/${place}/name`),
        sku: values(`variants/${place}/sku`).trim() || undefined,
        total_stock: Number(values(`variants/${place}/total_stock`)),
      });
      return { variants: Array.from(rows.children, row) };
    },
  };
}
