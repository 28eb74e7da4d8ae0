// What an administrator can do to a sale.

/** @import { Sale } from '#api' */
import { api, ignore } from '../../lib/api.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied } from '../ui/layout.jsx';
import { askToCopy } from './copy.jsx';
import { hasOpenLobby, waitersOf } from './parts.jsx';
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
      <Button action={() => askToCopy(sale)}>{t('sales.copy')}</Button>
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
      {isDraft && !sale.archived && (
        <Button kind="primary" action={publish}>
          {t('sales.publish')}
        </Button>
      )}
    </>
  );
}

/** Offers the ways to be rid of a sale that is not running. @param {{ sale: Sale }} props */
export function RemovalCard({ sale }) {
  const { id, status, archived, product } = sale;
  const mayArchive = status === 'draft' || status === 'ended';
  const isUntouched = sale.available === sale.total_stock && !waitersOf(sale);
  const mayDelete = isUntouched && (mayArchive || (status === 'upcoming' && !hasOpenLobby(sale)));
  if (!mayArchive && !mayDelete) return null;
  const toggleArchived = () =>
    applied(
      api.patch('/admin/sales/{id}', { id, body: { archived: !archived } }),
      t(archived ? 'archive.restored' : 'archive.done'),
    );
  const remove = () =>
    ask({
      title: t('sales.deleteTitle', { name: product.name }),
      text: t('sales.deleteText'),
      confirm: t('delete'),
      danger: true,
      async action() {
        await api.delete('/admin/sales/{id}', { id }).catch(ignore('not_found'));
        toast(t('sales.deleted'));
        await go('/admin/sales');
      },
    });
  return (
    <Card title={t('sales.removal')}>
      {mayArchive && <p class="quiet">{t('sales.archiveText')}</p>}
      <div class="row">
        {mayArchive && (
          <Button action={toggleArchived}>{t(archived ? 'archive.restore' : 'archive.put')}</Button>
        )}
        {mayDelete && (
          <Button kind="danger" action={remove}>
            {t('delete')}
          </Button>
        )}
      </div>
    </Card>
  );
}
