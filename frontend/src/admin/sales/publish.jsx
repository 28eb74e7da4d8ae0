/** @import { Sale } from '#api' */
import { api } from '../../lib/api.js';
import { zonedTime } from '../../lib/format.js';
import { ask } from '../../ui/dialog.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** Says first what would keep buyers from the sale. @param {Pick<Sale, 'id' | 'starts_at'>} sale @param {() => unknown} action */
export async function askToPublish({ id, starts_at }, action) {
  const { warnings } = await api.get('/admin/sales/{id}/warnings', { id });
  const notices = warnings.length > 0 && (
    <>
      {warnings.map((warning) => (
        <Notice tone="hot">{t(`saleWarning.${warning}`)}</Notice>
      ))}
      <a href="/admin/shop">{t('setup.open')}</a>
    </>
  );
  ask({
    title: t('sales.publishTitle'),
    text: t('sales.publishText', { time: zonedTime(starts_at) }),
    fields: notices,
    confirm: t(notices ? 'sales.publishAnyway' : 'sales.publish'),
    action,
  });
}
