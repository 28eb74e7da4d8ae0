/** @import { Sale } from '#api' */
import { api, ignore } from '../../lib/api.js';
import { clockIsSet, now } from '../../lib/clock.js';
import { zonedTime } from '../../lib/format.js';
import { opensAt } from '../../lib/lobby.js';
import { ask } from '../../ui/dialog.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** @param {string | undefined} instant */
const hasPassed = (instant) => !!instant && Date.parse(instant) <= now();

/** @param {Sale} sale */
function whatFollows(sale) {
  if (hasPassed(sale.starts_at)) return 'sales.publishStartedText';
  if (hasPassed(opensAt(sale))) return 'sales.publishOpenText';
  return sale.mode === 'fair_start' ? 'sales.publishLobbyText' : 'sales.publishText';
}

/** @param {Sale} sale */
function missedMoment({ ends_at, mode, draw_at }) {
  if (hasPassed(ends_at)) return 'sales.publishEnded';
  return mode === 'draw' && hasPassed(draw_at) ? 'sales.publishDrawn' : undefined;
}

/** Says first what would keep buyers from the sale. @param {Sale} sale @param {() => unknown} action */
export async function askToPublish(sale, action) {
  const { id, starts_at } = sale;
  const [{ warnings }, providers] = await Promise.all([
    api.get('/admin/sales/{id}/warnings', { id }),
    sale.checkout_url ? undefined : api.get('/admin/payment-providers').catch(ignore('forbidden')),
  ]);
  const inTest = providers?.items.filter(({ test_mode }) => test_mode) ?? [];
  await clockIsSet;
  const missed = missedMoment(sale);
  const notices = (missed || warnings.length + inTest.length > 0) && (
    <>
      {missed && <Notice tone="hot">{t(missed)}</Notice>}
      {inTest.map(({ method }) => (
        <Notice tone="hot">{t('provider.publishInTest', { name: t(`method.${method}`) })}</Notice>
      ))}
      {warnings.map((warning) => (
        <Notice tone="hot">{t(`saleWarning.${warning}`)}</Notice>
      ))}
      {warnings.length > 0 && <a href="/admin/shop">{t('setup.open')}</a>}
    </>
  );
  ask({
    title: t('sales.publishTitle'),
    text: t(whatFollows(sale), {
      time: zonedTime(starts_at),
      lobby: zonedTime(opensAt(sale)),
    }),
    fields: notices,
    confirm: t(notices ? 'sales.publishAnyway' : 'sales.publish'),
    action,
  });
}
