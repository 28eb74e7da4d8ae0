/** @import { SaleImport } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { dateTime, money, number } from '../../lib/format.js';
import { reloadShop } from '../../lib/session.js';
import { Badge, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { Counts, ImportSteps } from './steps.jsx';

const TONES = /** @type {const} */ ({ created: 'good', unchanged: 'plain', differs: 'warn' });

/** Times are in the zone in which the file is read, so that they can be checked against it. @param {SaleImport} report @param {string} timeZone */
function show({ count, new_products, ignored_columns, sales }, timeZone) {
  /** @param {keyof typeof TONES} outcome */
  const countOf = (outcome) => sales.filter((sale) => sale.outcome === outcome).length;
  return (
    <>
      <Counts
        counts={[
          [t('saleImport.newSales'), count],
          [t('saleImport.newProducts'), new_products],
          [t('saleImport.unchanged'), countOf('unchanged')],
          [t('saleImport.differs'), countOf('differs')],
        ]}
      />
      {countOf('differs') > 0 && <Notice tone="warn">{t('saleImport.differsText')}</Notice>}
      {ignored_columns.length > 0 && (
        <Notice tone="warn">{t('saleImport.ignored', { columns: joined(ignored_columns) })}</Notice>
      )}
      <div class="card flush">
        <Table
          rows={sales.map((sale, place) => ({ sale, id: `${place}` }))}
          columns={[
            [
              t('column.product'),
              ({ sale }) => (
                <div>
                  <a href={sale.id && `/admin/sales/${sale.id}`}>
                    <strong>
                      <bdi>{sale.product_name}</bdi>
                    </strong>
                  </a>
                  <p class="hint">{joined([t(`mode.${sale.mode}`), ...sale.variant_names])}</p>
                </div>
              ),
            ],
            [t('imports.row'), ({ sale }) => joined([sale.sheet, `${sale.row}`])],
            [t('saleImport.starts'), ({ sale }) => dateTime(sale.starts_at, { timeZone })],
            [t('saleImport.ends'), ({ sale }) => dateTime(sale.ends_at, { timeZone })],
            [t('column.price'), ({ sale }) => money(sale.price, sale.currency), 'number'],
            [t('saleImport.stock'), ({ sale }) => number(sale.total_stock), 'number'],
            [
              t('imports.outcome'),
              ({ sale: { outcome, published } }) => (
                <Badge tone={TONES[outcome]}>
                  {t(`saleImport.${outcome === 'created' && !published ? 'draft' : outcome}`)}
                </Badge>
              ),
            ],
          ]}
        />
      </div>
    </>
  );
}

/** @type {View} */
export async function importSalesView() {
  const { time_zone } = await reloadShop();
  return (
    <Page title={t('saleImport.title')} back={['/admin/sales', t('nav.sales')]}>
      <ImportSteps
        kind="sales"
        send={(request) => api.post('/admin/imports/sales', request)}
        show={(report) => show(report, time_zone)}
      >
        <p>{t('saleImport.text', { zone: time_zone })}</p>
        <p class="quiet">{t('imports.text')}</p>
      </ImportSteps>
    </Page>
  );
}
