// What a buyer watches between entering the lobby of a fair start and their result.

/** @import { Purchase, Sale } from '#api' */
import { now } from '../../lib/clock.js';
import { number } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { useTicking } from '../../ui/hooks.js';
import { Countdown } from './summary.jsx';

/** @param {{ sale: Sale, purchase: Purchase }} props */
export function Lobby({ sale, purchase }) {
  const isAhead = useTicking(now) < Date.parse(sale.starts_at);
  const { waiters = 0, total_stock = 0 } =
    sale.variants.find(({ id }) => id === purchase.variant_id) ?? {};
  return (
    <div class="lobby stack">
      {isAhead && (
        <div class="stack tight">
          <p class="small quiet">{t('countdown.starts')}</p>
          <Countdown until={sale.starts_at} />
        </div>
      )}
      <dl class="figures">
        <div>
          <dt>{t(sale.variants.length > 1 ? 'lobby.forOption' : 'lobby.buyers')}</dt>
          {/* The count may be a moment older than this buyer's own entry. */}
          <dd>{number(Math.max(1, waiters))}</dd>
        </div>
        <div>
          <dt>{t('lobby.units', { count: total_stock })}</dt>
          <dd>{number(total_stock)}</dd>
        </div>
      </dl>
      {sale.paused && <strong>{t('error.paused')}</strong>}
    </div>
  );
}
