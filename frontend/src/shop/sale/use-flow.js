/** @import { Sale } from '#api' */
/** @import { Flow } from './flow.js' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { takeLanded } from '../../lib/landing.js';
import { session } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';
import { onWake, sleep } from '../../lib/wait.js';
import { useLatest, useStore, useTask } from '../../ui/hooks.js';
import { purchaseFlow } from './flow.js';
import { waitInLine } from './phase.js';
import { isOpen, LOOKING } from './standing.js';

/** Runs the purchase flow for whoever is signed in. With nobody, there is no flow. @param {Sale} sale */
export function useFlow(sale) {
  const { account } = useStore(session);
  const latest = useLatest(sale);
  const [flow, setFlow] = useState(/** @type {Flow | undefined} */ (undefined));
  const [standing, setStanding] = useState(LOOKING);

  useTask(
    (signal) => {
      if (!account || !sale.published) return;
      const key = `pass:${account.id}:${sale.id}`;
      const started = purchaseFlow({
        saleId: sale.id,
        api,
        now,
        signal,
        pause: sleep,
        waitInLine: (purchase) => waitInLine(latest.current, purchase, now()),
        storedTry: { get: () => storage.get(key), set: (value) => storage.set(key, value) },
        onChange: setStanding,
      });
      setFlow(started);
      onWake(signal, () => started.refresh());
      // Another tab has had the answer to its try.
      addEventListener(
        'storage',
        (event) => event.key === key && !event.newValue && started.refresh(),
        { signal },
      );
      started.refresh(takeLanded(sale.id, 'purchases'));
    },
    [account?.id, sale.published],
  );
  // The line moves when the draw is held, and when the sale ends or a pause does.
  useTask(
    () => standing.purchases.some(isOpen) && flow?.refresh(),
    [sale.drawn_at, sale.status === 'ended', sale.paused],
  );
  return { flow, standing };
}
