/** @import { ShipmentImport } from '#api' */
/** @import { View } from '#types' */

import { api } from '../../lib/api.js';
import { translate } from '../../lib/i18n.js';
import { Badge } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { selection } from '../orders/selection.js';
import { Page } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { Counts, ImportSteps } from './steps.jsx';

const TONES = /** @type {const} */ ({
  shipped: 'good',
  corrected: 'info',
  unchanged: 'plain',
  left_out: 'warn',
});

/** @param {ShipmentImport} report */
function show(report) {
  const { applied, rows, count, unchanged, left_out, blank } = report;
  /** @param {keyof typeof TONES} outcome */
  const nameOf = (outcome) => t(`shipments.${applied ? 'was' : 'will'}.${outcome}`);
  return (
    <>
      <Counts
        counts={[
          [nameOf('shipped'), report.shipped],
          [nameOf('corrected'), report.corrected],
          [nameOf('unchanged'), unchanged],
          [nameOf('left_out'), left_out],
          [t('shipments.blank'), blank],
        ]}
      />
      {rows.length < count + unchanged + left_out && <p class="hint">{t('shipments.firstRows')}</p>}
      {rows.length > 0 && (
        <div class="card flush">
          <Table
            rows={rows.map((row) => ({ ...row, id: row.order_id }))}
            columns={[
              [
                t('orders.order'),
                (it) => (
                  <a href={`/admin/orders/${it.id}`} target="_blank" rel="noopener">
                    #{it.number}
                  </a>
                ),
              ],
              [t('imports.row'), (it) => it.row],
              [t('orders.recipient'), (it) => it.recipient],
              [t('order.carrier'), (it) => it.carrier],
              [t('order.tracking'), (it) => it.tracking_number],
              [
                t('imports.outcome'),
                (it) => (
                  <div>
                    <Badge tone={TONES[it.outcome]}>{nameOf(it.outcome)}</Badge>
                    <p class="hint">{it.reason && translate(`reason.${it.reason}`)}</p>
                  </div>
                ),
              ],
            ]}
          />
        </div>
      )}
    </>
  );
}

/** @type {View} */
export const importShipmentsView = async () => (
  <Page title={t('shipments.title')} back={[selection.get().list, t('nav.orders')]}>
    <ImportSteps
      kind="shipments"
      send={(request) => api.post('/admin/imports/shipments', request)}
      show={show}
    >
      <p>{t('shipments.text')}</p>
      <p class="quiet">{t('imports.text')}</p>
    </ImportSteps>
  </Page>
);
