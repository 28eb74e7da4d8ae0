/** @import { Order } from '#api' */
import { api } from '../../lib/api.js';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox } from '../ui/fields.jsx';
import { cautionsAbout, lacksAddress } from './badges.jsx';
import { orderChanged } from './changed.js';

/** Ships a paid order, or corrects a shipped one. @param {Order} order @param {string} title */
export function ship(order, title) {
  const { id, status, carrier, tracking_number } = order;
  const cautions = status === 'paid' ? cautionsAbout(order) : [];
  const doubts = [...cautions];
  if (status === 'paid' && lacksAddress(order)) doubts.push(t('reason.order_has_no_address'));
  ask({
    title,
    fields: (
      <>
        <Field label={t('order.carrier')} name="carrier" defaultValue={carrier} maxLength={100} />
        <Field
          label={t('order.tracking')}
          name="tracking_number"
          defaultValue={tracking_number}
          maxLength={100}
        />
        {doubts.length > 0 && (
          <Notice tone="hot">
            {doubts.map((text) => (
              <p>{text}</p>
            ))}
            <Checkbox label={t('orders.shipAnyway')} name="confirmed" required />
          </Notice>
        )}
      </>
    ),
    confirm: title,
    action(values) {
      const body = {
        carrier: values('carrier').trim(),
        tracking_number: values('tracking_number').trim(),
        // Agreeing to a missing address does not cover a dispute that has come since.
        confirmed: cautions.length > 0,
      };
      return orderChanged(api.post('/admin/orders/{id}/ship', { id, body }));
    },
  });
}

/** @param {Order} order */
export const undoShipment = ({ id }) =>
  ask({
    title: t('orders.undoShipmentTitle'),
    text: t('orders.undoShipmentText'),
    confirm: t('orders.undoShipment'),
    action: () => orderChanged(api.delete('/admin/orders/{id}/shipment', { id })),
  });
