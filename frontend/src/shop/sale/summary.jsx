// What a sale page says about the sale, whoever is looking.

/** @import { Sale } from '#api' */
import { now } from '../../lib/clock.js';
import { duration, timeLeft, twoDigits, zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { opensAt } from '../../lib/lobby.js';
import { AccessFacts } from '../../ui/access.jsx';
import { useTicking } from '../../ui/hooks.js';
import { Fact, Facts } from '../../ui/parts.jsx';
import { RichText } from '../../ui/rich-text.jsx';
import { Rates, ShippingFact } from '../../ui/shipping.jsx';
import { ModeBadge, Price, StockBar, stockText, waitersText } from '../parts.jsx';
import { awaitsDraw, nextMoment, statusAt } from './phase.js';

/** @param {{ sale: Sale }} props */
export const Heading = ({ sale }) => (
  <div class="stack tight">
    {sale.product.brand && <p class="eyebrow">{sale.product.brand}</p>}
    <h1>
      <bdi>{sale.product.name}</bdi>
    </h1>
    {sale.product.title && (
      <p class="quiet">
        <bdi>{sale.product.title}</bdi>
      </p>
    )}
    <Price sale={sale} withSaving />
  </div>
);

/** @param {{ until: string }} props */
export function Countdown({ until }) {
  const [days, ...clock] = timeLeft(until);
  return (
    <span class="countdown figures" role="timer">
      {days > 0 && <b class="days">{t('time.days', { days })}</b>}
      {clock.map((part, place) => [place > 0 && ':', <b>{twoDigits(part)}</b>])}
    </span>
  );
}

/** The countdown, and how much is left. @param {{ sale: Sale, stale: boolean }} props */
export function StatusCard({ sale, stale }) {
  const time = useTicking(now);
  const [status, moment] = [statusAt(sale, time), nextMoment(sale, time)];
  if (!moment)
    return (
      <div class="card sale-status">
        <strong>{t('offer.ended')}</strong>
      </div>
    );
  return (
    <div class="card stack sale-status">
      {sale.mode === 'fair_start' && awaitsDraw(sale) && (
        <p>
          <ModeBadge sale={sale} />
        </p>
      )}
      <div class="row spread">
        <strong>{t(`countdown.${moment.kind}`)}</strong>
        <Countdown until={moment.at} />
      </div>
      <div class="stack tight">
        {(status === 'live' || status === 'paused') && !awaitsDraw(sale) && (
          <StockBar sale={sale} />
        )}
        <p class="row spread small quiet">
          <span>{stale ? t('sale.stale') : stockText(sale, status)}</span>
          {!stale && <span>{waitersText(sale)}</span>}
        </p>
      </div>
    </div>
  );
}

/** @param {{ sale: Sale }} props */
export function Details({ sale }) {
  const { description_html: description } = sale.product;
  const payWithin = sale.mode === 'draw' ? sale.offer_window_seconds : sale.payment_window_seconds;
  return (
    <>
      {description && (
        <section class="part stack">
          <h2>{t('sale.about')}</h2>
          <RichText html={description} />
        </section>
      )}
      <section class="part stack">
        <h2>{t('sale.terms')}</h2>
        <Facts>
          <Fact name={t('sale.lobbyOpens')}>
            {sale.mode === 'fair_start' && zonedTime(opensAt(sale))}
          </Fact>
          <Fact name={t('sale.starts')}>{zonedTime(sale.starts_at)}</Fact>
          <Fact name={t('sale.draw')}>
            {sale.mode === 'draw' && sale.draw_at && zonedTime(sale.draw_at)}
          </Fact>
          <Fact name={t('sale.ends')}>{zonedTime(sale.ends_at)}</Fact>
          <Fact name={t('sale.limit')}>{t('sale.perBuyer', { count: sale.per_buyer_limit })}</Fact>
          <Fact name={t('sale.payWithin')}>{duration(payWithin)}</Fact>
          <ShippingFact sale={sale} />
          <AccessFacts sale={sale} />
        </Facts>
      </section>
      {sale.shipping_rates && (
        <section class="part stack">
          <h2>{t('shipping.title')}</h2>
          <Rates rates={sale.shipping_rates} currency={sale.currency} />
        </section>
      )}
    </>
  );
}
