/** @import { Sale } from '#api' */
import { api } from '../../lib/api.js';
import { zonedTime } from '../../lib/format.js';
import { opensAt } from '../../lib/lobby.js';
import { ask } from '../../ui/dialog.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** Says first what would keep buyers from the sale. @param {Sale} sale @param {() => unknown} action */
export async function askToPublish(sale, action) {
  const { id, mode, starts_at } = sale;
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
    text: t(mode === 'fair_start' ? 'sales.publishLobbyText' : 'sales.publishText', {
      time: zonedTime(starts_at),
      lobby: zonedTime(opensAt(sale)),
    }),
    fields: notices,
    confirm: t(notices ? 'sales.publishAnyway' : 'sales.publish'),
    action,
  });
}
