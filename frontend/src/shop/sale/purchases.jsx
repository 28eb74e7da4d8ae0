// Tells a buyer where they stand, on the screen and aloud.

/** @import { Order, Purchase, Sale } from '#api' */
/** @import { Flow } from './flow.js' */
/** @import { Standing } from './standing.js' */
import { useLayoutEffect, useRef } from 'preact/hooks';
import { now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { ask } from '../../ui/dialog.jsx';
import { useTask, useTicking } from '../../ui/hooks.js';
import { announce } from '../../ui/messages.jsx';
import { Button, Notice } from '../../ui/parts.jsx';
import { awaitsAddress, isPayable } from '../orders/words.js';
import { Timer } from '../parts.jsx';
import { Lobby } from './lobby.jsx';
import { isInLobby } from './phase.js';
import { worthShowing } from './standing.js';
import { describePurchase, unitsOf } from './words.js';

/** @param {{ sale: Sale, purchase: Purchase, order?: Order, flow: Flow }} props */
function Action({ sale, purchase, order, flow }) {
  if (purchase.status === 'waiting') {
    const place = isInLobby(sale, purchase) ? 'lobby' : 'line';
    const confirmLeaving = () =>
      ask({
        title: t(`${place}.leaveTitle`),
        text: t(`${place}.leaveText`),
        confirm: t(`${place}.leave`),
        danger: true,
        action: () => flow.leaveLine(purchase),
      });
    return <Button action={confirmLeaving}>{t(`${place}.leave`)}</Button>;
  }
  if (!purchase.order_id) return null;
  const href = `/orders/${purchase.order_id}`;
  if (order && isPayable(order)) {
    return (
      <a class="button primary large" href={href}>
        {t('standing.checkOut')} <Timer until={order.pay_by} />
      </a>
    );
  }
  if (order && awaitsAddress(order))
    return (
      <a class="button primary large" href={href}>
        {t('address.add')}
      </a>
    );
  return (
    <a class="button" href={href}>
      {t('standing.viewOrder')}
    </a>
  );
}

/** @param {{ sale: Sale, standing: Standing, flow: Flow }} props */
export function Purchases({ sale, standing, flow }) {
  const { orders, made } = standing;
  useTicking(() => Object.values(orders).map(isPayable).join());
  const hasStarted = useTicking(() => now() >= Date.parse(sale.starts_at));
  const cards = worthShowing(standing).map((purchase) => ({
    purchase,
    ...describePurchase(sale, purchase, orders[purchase.id]),
  }));

  const said = useRef(/** @type {string[]} */ ([]));
  const sayings = cards.map(({ title, text }) => `${title} ${text}`);
  useTask(() => {
    const news = sayings.filter((saying) => !said.current.includes(saying));
    said.current = sayings;
    if (news.length) announce(news.join(' '));
  }, [sayings.join()]);

  // The button that had the focus has gone with its form.
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    if (made) ref.current?.focus();
  }, [made]);

  return (
    <div class="stack standing" tabIndex={-1} ref={ref}>
      {cards.map(({ purchase, tone, title, text }) => (
        <Notice
          key={purchase.id}
          tone={tone}
          busy={purchase.status === 'queued' || (hasStarted && isInLobby(sale, purchase))}
        >
          <h2>{title}</h2>
          <p class="small">{unitsOf(sale, purchase)}</p>
          <p>{text}</p>
          {isInLobby(sale, purchase) && <Lobby sale={sale} purchase={purchase} />}
          <Action sale={sale} purchase={purchase} order={orders[purchase.id]} flow={flow} />
        </Notice>
      ))}
    </div>
  );
}
