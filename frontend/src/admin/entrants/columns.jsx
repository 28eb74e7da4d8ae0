// An entrant as a row of a table. It has no rank, which before a draw would give the result away.

/** @import { Entrant, Sale } from '#api' */
/** @import { Column } from '../ui/lists.jsx' */
import { joined } from '../../lib/bidi.js';
import { dateTime } from '../../lib/format.js';
import { ORDER_TONES, orderedUnits } from '../../ui/order.jsx';
import { Badge, Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Subject } from '../ui/layout.jsx';
import { askToExclude, canBeExcluded, loginOf, nameOf, standingOf } from './exclude.jsx';

/** @param {Entrant[]} entrants */
export const rowsOf = (entrants) => entrants.map((it) => ({ ...it, id: it.purchase_id }));

/** @param {{ sale: Sale, entrant: Entrant }} props */
function Standing({ sale, entrant }) {
  const { status, order_status, reason, excluded, in_draw } = entrant;
  const tone = order_status ? ORDER_TONES[order_status] : status === 'waiting' ? 'info' : 'plain';
  const isLate = sale.mode !== 'first_come' && status === 'waiting' && !in_draw;
  return (
    <div>
      <span class="badges">
        <Badge tone={tone}>{standingOf(entrant)}</Badge>
        {excluded && <Badge tone="hot">{t('loss.excluded')}</Badge>}
      </span>
      <p class="hint">
        {joined([isLate && t('entrants.late'), !excluded && reason && t(`loss.${reason}`)])}
      </p>
    </div>
  );
}

/** @param {Sale} sale @returns {Column<Entrant>[]} */
export const columnsFor = (sale) => [
  [
    t('orders.buyer'),
    (it) => (
      <Subject href={`/admin/accounts/${it.buyer_id}`} name={nameOf(it)} note={loginOf(it)} />
    ),
  ],
  [t('entrants.wants'), orderedUnits],
  [t('column.status'), (it) => <Standing sale={sale} entrant={it} />],
  [t('entrants.came'), (it) => dateTime(it.entered_at)],
  [
    t('column.actions'),
    (it) => (
      <>
        {it.order_id && (
          <a class="button" href={`/admin/orders/${it.order_id}`}>
            {t('entrants.order')}
          </a>
        )}{' '}
        {canBeExcluded(it) && (
          <Button kind="danger" action={() => askToExclude(sale, it)}>
            {t('exclude.confirm')}
          </Button>
        )}
      </>
    ),
    'controls',
  ],
];
