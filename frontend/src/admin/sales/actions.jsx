// What an administrator can do to a sale.

/** @import { Sale, Variant } from '#api' */
import { api, newKey } from '../../lib/api.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { NumberField } from '../ui/fields.jsx';
import { applied } from '../ui/layout.jsx';
import { hasOpenLobby } from './parts.jsx';
import { askToPublish } from './publish.jsx';

/** @param {{ sale: Sale }} props */
export function SaleActions({ sale }) {
  const { id, status } = sale;
  /** @param {boolean} published */
  const setPublished = (published) =>
    applied(api.patch('/admin/sales/{id}', { id, body: { published } }));
  const publish = () => askToPublish(sale, () => setPublished(true));
  const pause = () => applied(api.post('/admin/sales/{id}/pause', { id }));
  const resume = () => applied(api.post('/admin/sales/{id}/resume', { id }));
  const end = () =>
    ask({
      title: t('sales.endTitle'),
      text: t('sales.endText'),
      confirm: t('sales.end'),
      danger: true,
      action: () => applied(api.post('/admin/sales/{id}/end', { id })),
    });
  const isDraft = status === 'draft';
  const isRunning = status === 'live' || hasOpenLobby(sale);
  return (
    <>
      <a
        class="button"
        href={`/sales/${id}${isDraft ? '?preview' : ''}`}
        target="_blank"
        rel="noopener"
      >
        {t(isDraft ? 'sales.preview' : 'sales.view')}
      </a>
      {status !== 'ended' && (
        <a class="button" href={`/admin/sales/${id}/edit`}>
          {t('edit')}
        </a>
      )}
      <a class="button" href={`/admin/sales/new?copy=${id}`}>
        {t('sales.copy')}
      </a>
      {status === 'upcoming' && !isRunning && (
        <Button action={() => setPublished(false)}>{t('sales.unpublish')}</Button>
      )}
      {isRunning && <Button action={pause}>{t('sales.pause')}</Button>}
      {status === 'paused' && (
        <Button kind="primary" action={resume}>
          {t('sales.resume')}
        </Button>
      )}
      {(isRunning || status === 'paused') && (
        <Button kind="danger" action={end}>
          {t('sales.end')}
        </Button>
      )}
      {isDraft && (
        <Button kind="primary" action={publish}>
          {t('sales.publish')}
        </Button>
      )}
    </>
  );
}

/** @param {Sale} sale @param {Variant} variant */
export function askForAdjustment({ id, product }, variant) {
  // Pressing again after a lost answer must not add the units twice.
  let attempt = { delta: 0, key: '' };
  ask({
    title: t('stock.adjustTitle', { name: variant.name || product.name }),
    text: t('stock.adjustText'),
    fields: <NumberField label={t('stock.delta')} name="delta" min={-variant.total_stock} />,
    confirm: t('stock.adjust'),
    action(values) {
      const delta = Number(values('delta'));
      if (!delta) throw new Fault('delta', t('field.must_not_be_zero'));
      if (delta !== attempt.delta) attempt = { delta, key: newKey() };
      const body = { delta, variant_id: variant.id };
      return applied(
        api.post('/admin/sales/{id}/stock-adjustments', { id, body, idempotencyKey: attempt.key }),
      );
    },
  });
}
