// A saved sale's sizes and their stock, which can be corrected while it runs.

/** @import { Sale, Variant } from '#api' */
import { api } from '../../lib/api.js';
import { number } from '../../lib/format.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field } from '../../ui/form.jsx';
import { Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { changed, NumberField } from '../ui/fields.jsx';
import { applied } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { hasOpenLobby } from './parts.jsx';
import { NameFields, sameName } from './variants.jsx';

const VARIANT = '/admin/sales/{id}/variants/{variant_id}';

/** @param {Sale} sale @param {Variant} variant */
const askForAdjustment = ({ id, product }, variant) =>
  ask({
    title: t('stock.adjustTitle', { name: variant.name || product.name }),
    text: t('stock.adjustText'),
    fields: <NumberField label={t('stock.delta')} name="delta" min={-variant.total_stock} />,
    confirm: t('stock.adjust'),
    action(values) {
      const delta = Number(values('delta'));
      if (!delta) throw new Fault('delta', t('field.must_not_be_zero'));
      const body = { delta, variant_id: variant.id };
      return applied(api.post('/admin/sales/{id}/stock-adjustments', { id, body }));
    },
  });

/** @param {Sale} sale @param {Variant} variant */
const askToRename = ({ id }, { id: variant_id, name, sku = '' }) =>
  ask({
    title: t('variant.renameTitle', { name }),
    text: t('variant.renameText'),
    fields: <NameFields variant={{ name, sku }} />,
    confirm: t('save'),
    action(values) {
      const body = changed({ name, sku }, { name: values('name'), sku: values('sku').trim() });
      return applied(api.patch(VARIANT, { id, variant_id, body }));
    },
  });

/** The stock of a plain sale needs a name before it can stand beside another. @param {Sale} sale */
function askToAdd({ id, variants }) {
  const unnamed = variants.find(({ name }) => !name);
  ask({
    title: t('variant.add'),
    fields: (
      <>
        <NameFields variant={{}} />
        <NumberField label={t('stock.total')} name="total_stock" />
        {unnamed && (
          <Field
            label={t('variant.presentName')}
            name="present_name"
            required
            maxLength={100}
            hint={t('variant.presentNameHint')}
          />
        )}
      </>
    ),
    confirm: t('showcase.add'),
    async action(values) {
      if (unnamed) {
        const name = values('present_name');
        if (!name.trim()) throw new Fault('present_name', t('field.required'));
        if (sameName(name, values('name'))) throw new Fault('present_name', t('field.duplicate'));
        await api.patch(VARIANT, { id, variant_id: unnamed.id, body: { name } });
      }
      const body = {
        name: values('name'),
        sku: values('sku').trim() || undefined,
        total_stock: Number(values('total_stock')),
      };
      await applied(api.post('/admin/sales/{id}/variants', { id, body }));
    },
  });
}

/** @param {{ sale: Sale }} props */
export function StockCard({ sale }) {
  const isOver = sale.status === 'ended';
  const maySetSizes = !isOver && !hasOpenLobby(sale);
  return (
    <Card
      title={t('stock.title')}
      controls={
        <div class="row">
          <a class="button" href={`/admin/sales/${sale.id}/entrants`}>
            {t('sales.entrants')}
          </a>
          <a class="button" href={`/admin/orders?sale_id=${sale.id}`}>
            {t('sales.orders')}
          </a>
        </div>
      }
    >
      <Table
        rows={sale.variants}
        columns={[
          [
            t('variant.name'),
            ({ name, sku }) => (
              <div>
                <strong>{name || sale.product.name}</strong>
                {sku && <p class="hint">{sku}</p>}
              </div>
            ),
          ],
          [t('live.free'), ({ available }) => number(available), 'number'],
          [t('stock.title'), ({ total_stock }) => number(total_stock), 'number'],
          [
            t('column.actions'),
            (variant) => (
              <>
                {maySetSizes && variant.name && (
                  <Button kind="bare" action={() => askToRename(sale, variant)}>
                    {t('variant.rename')}
                  </Button>
                )}
                {!isOver && (
                  <Button action={() => askForAdjustment(sale, variant)}>
                    {t('stock.adjust')}
                  </Button>
                )}
              </>
            ),
            'controls',
          ],
        ]}
      />
      {maySetSizes && (
        <div>
          <Button action={() => askToAdd(sale)}>{t('variant.add')}</Button>
        </div>
      )}
    </Card>
  );
}
