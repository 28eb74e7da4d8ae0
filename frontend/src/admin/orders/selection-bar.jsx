// Ticking orders in the list, and the buttons that act on them.

/** @import { Order } from '#api' */
/** @import { Filter } from './selection.js' */
import { useStore } from '../../ui/hooks.js';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { cancelMany, refundMany, shipMany } from './batches.jsx';
import { select, selectAllMatching, selection } from './selection.js';

/** @param {{ order: Order }} props */
export function Tick({ order: { id, number } }) {
  const { ids } = useStore(selection);
  const toggle = () =>
    select(ids.has(id) ? [...ids].filter((other) => other !== id) : [...ids, id]);
  return (
    <label class="tick">
      <input
        type="checkbox"
        aria-label={t('batch.selectOne', { number })}
        checked={ids.has(id)}
        onChange={toggle}
      />
    </label>
  );
}

/** @param {{ rows: Order[], hasMore: boolean, filter: Filter }} props */
export function SelectionBar({ rows, hasMore, filter }) {
  const { ids } = useStore(selection);
  const allShown = rows.every(({ id }) => ids.has(id));
  return (
    <div class="selection-bar row spread">
      <div class="row">
        <label class="tick">
          <input
            type="checkbox"
            aria-label={t('batch.selectShown')}
            checked={allShown}
            indeterminate={ids.size > 0 && !allShown}
            onChange={() => select(allShown ? [] : rows.map(({ id }) => id))}
          />
          <span role="status">
            {ids.size ? t('batch.selected', { count: ids.size }) : t('batch.selectShown')}
          </span>
        </label>
        {hasMore && ids.size <= rows.length && (
          <Button action={() => selectAllMatching(filter)}>{t('batch.selectMatching')}</Button>
        )}
      </div>
      {ids.size > 0 && (
        <div class="row">
          {may('orders') && (
            <>
              <Button kind="danger" action={() => cancelMany([...ids])}>
                {t('batch.cancel')}
              </Button>
              <Button kind="danger" action={() => refundMany([...ids])}>
                {t('order.refund')}
              </Button>
            </>
          )}
          <a class="button" href="/admin/orders/packing-slips">
            {t('slips.title')}
          </a>
          <Button kind="primary" action={() => shipMany([...ids])}>
            {t('orders.ship')}
          </Button>
        </div>
      )}
    </div>
  );
}
