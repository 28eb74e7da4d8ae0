/** @import { Sale } from '#api' */
import { useState } from 'preact/hooks';
import { api, persist } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { takeLanded } from '../../lib/landing.js';
import { opensAt } from '../../lib/lobby.js';
import { go } from '../../lib/router.js';
import { session, shop } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';
import { onWake } from '../../lib/wait.js';
import { canBeSentCodes } from '../../ui/codes.jsx';
import { useLoaded, useStore, useTask, useTicking } from '../../ui/hooks.js';
import { Icon } from '../../ui/icons.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button } from '../../ui/parts.jsx';
import { andBack } from '../account/onward.js';

/** A reminder is of no use to the crowd that gathers just before the start, which is spared the look-up. */
const LAST_OFFERED_MS = 300_000;
/** Holds the sale for which a visitor pressed the switch before they had signed in and verified. */
const INTENT = 'remind';

/** @param {{ id: string }} props */
function Switch({ id }) {
  const [requested, setRequested] = useState(/** @type {boolean | undefined} */ (undefined));
  /** @param {boolean} wanted */
  async function change(wanted) {
    const path = '/sales/{id}/reminder';
    await (wanted ? api.put(path, { id }) : api.delete(path, { id }));
    setRequested(wanted);
    toast(t(wanted ? 'reminder.set' : 'reminder.unset'));
  }
  useTask((signal) => {
    const read = async () =>
      setRequested((await api.get('/sales/{id}/reminder', { id, signal })).requested);
    const intended = storage.get(INTENT) === id;
    storage.set(INTENT, null);
    // If a read fails, the next waking reads again.
    const settle = (/** @type {() => Promise<void>} */ task) =>
      persist(task, { signal }).catch(() => {});
    onWake(signal, () => settle(read));
    const landed = takeLanded(id, 'reminder_requested');
    if (intended) return settle(() => change(true));
    return landed === undefined ? settle(read) : setRequested(landed);
  }, []);
  if (requested === undefined) return null;
  return (
    <Button action={() => change(!requested)}>
      <Icon name="bell" />
      {t(requested ? 'reminder.cancel' : 'reminder.ask')}
    </Button>
  );
}

/** The switch for a reminder, where one could be delivered. @param {{ sale: Sale }} props */
export function Reminder({ sale }) {
  const { id } = sale;
  const { known, account } = useStore(session);
  const settings = useLoaded(() => shop, []);
  const isEarly = useTicking(() => Date.parse(opensAt(sale)) - now() > LAST_OFFERED_MS);
  if (!known || !settings || !isEarly) return null;
  const reachable = account && { ...account, login: account.login ?? account.email };
  if (!(reachable ? canBeSentCodes(reachable, settings) : settings.code_logins.length)) return null;
  if (account?.verified) return <Switch id={id} />;

  // Only a verified login is sent reminders. That page passes on an account which has one.
  function getReady() {
    storage.set(INTENT, id);
    const verify = andBack('/verify');
    return go(account ? verify : `/sign-in?${new URLSearchParams({ next: verify })}`);
  }
  return (
    <Button action={getReady}>
      <Icon name="bell" />
      {t('reminder.ask')}
    </Button>
  );
}
