// Copies a sale, or all the sales of its time slot, to another time and on further days.

/** @import { Sale } from '#api' */
import { api } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { toast } from '../../ui/messages.jsx';
import { t } from '../i18n.js';
import { Checkbox, NumberField, readTime, TimeField } from '../ui/fields.jsx';

/** As the API allows. */
const MAX_DAYS = 90;

/** The sale's time of day, on the first later day on which that is still to come. @param {Sale} sale */
function nextStart({ starts_at }) {
  const original = new Date(starts_at);
  const earliest = Math.max(original.getTime(), now());
  const next = new Date(earliest);
  next.setHours(original.getHours(), original.getMinutes(), 0, 0);
  if (next.getTime() <= earliest) next.setDate(next.getDate() + 1);
  return next.getTime();
}

/** @param {Sale} sale */
export async function askToCopy(sale) {
  await clockIsSet;
  ask({
    title: t('sales.copy'),
    text: t('copies.text'),
    fields: (
      <>
        <TimeField label={t('sale.starts')} name="starts_at" instant={nextStart(sale)} />
        <NumberField
          label={t('copies.days')}
          name="days"
          defaultValue={1}
          min="1"
          max={MAX_DAYS}
          hint={t('copies.daysHint')}
        />
        <Checkbox
          label={t('copies.wholeSlot')}
          name="whole_slot"
          hint={t('copies.wholeSlotHint')}
        />
        <Checkbox label={t('copies.publish')} name="published" hint={t('copies.publishHint')} />
      </>
    ),
    confirm: t('copy'),
    async action(values) {
      const body = {
        starts_at: readTime(values, 'starts_at'),
        days: Number(values('days')),
        whole_slot: !!values('whole_slot'),
        published: !!values('published'),
      };
      const { sale_ids } = await api.post('/admin/sales/{id}/copies', { id: sale.id, body });
      toast(t('copies.made', { count: sale_ids.length }));
      await go(sale_ids.length === 1 ? `/admin/sales/${sale_ids[0]}` : '/admin/sales');
    },
  });
}
