// What an administrator can do to a sale.

/** @import { Sale, Variant } from '#api' */
import { api, newKey } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { zonedTime } from '../../lib/format.js';
import { ask } from '../../ui/dialog.js';
import { Fault } from '../../ui/form.js';
import { button } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { numberField } from '../ui/fields.js';
import { applied } from '../ui/layout.js';

/** @param {Sale} sale */
export function saleActions({ id, status, starts_at }) {
  /** @param {boolean} published */
  const setPublished = (published) =>
    applied(api.patch('/admin/sales/{id}', { id, body: { published } }));
  const publish = () =>
    ask(
      {
        title: t('sales.publishTitle'),
        text: t('sales.publishText', { time: zonedTime(starts_at) }),
        confirm: t('sales.publish'),
      },
      () => setPublished(true),
    );
  const end = () =>
    ask(
      {
        title: t('sales.endTitle'),
        text: t('sales.endText'),
        confirm: t('sales.end'),
        danger: true,
      },
      () => applied(api.post('/admin/sales/{id}/end', { id })),
    );
  const isDraft = status === 'draft';
  return [
    h(
      'a.button',
      { href: `/sales/${id}${isDraft ? '?preview' : ''}`, target: '_blank' },
      t(isDraft ? 'sales.preview' : 'sales.view'),
    ),
    status !== 'ended' && h('a.button', { href: `/admin/sales/${id}/edit` }, t('edit')),
    h('a.button', { href: `/admin/sales/new?copy=${id}` }, t('sales.copy')),
    status === 'upcoming' && button(t('sales.unpublish'), () => setPublished(false)),
    status === 'live' &&
      button(t('sales.pause'), () => applied(api.post('/admin/sales/{id}/pause', { id }))),
    status === 'paused' &&
      button(
        t('sales.resume'),
        () => applied(api.post('/admin/sales/{id}/resume', { id })),
        'primary',
      ),
    (status === 'live' || status === 'paused') && button(t('sales.end'), end, 'danger'),
    isDraft && button(t('sales.publish'), publish, 'primary'),
  ];
}

/** @param {Sale} sale @param {Variant} variant */
export function askForAdjustment({ id, product }, variant) {
  // Pressing again after a lost answer must not add the units twice.
  let attempt = { delta: 0, key: '' };
  ask(
    {
      title: t('stock.adjustTitle', { name: variant.name || product.name }),
      text: t('stock.adjustText'),
      confirm: t('stock.adjust'),
    },
    async (values) => {
      const delta = Number(values('delta'));
      if (!delta) throw new Fault('delta', t('stock.notZero'));
      if (delta !== attempt.delta) attempt = { delta, key: newKey() };
      const body = { delta, variant_id: variant.id };
      await applied(
        api.post('/admin/sales/{id}/stock-adjustments', { id, body, idempotencyKey: attempt.key }),
      );
    },
    numberField(t('stock.delta'), 'delta', undefined, { min: `${-variant.total_stock}` }),
  );
}
