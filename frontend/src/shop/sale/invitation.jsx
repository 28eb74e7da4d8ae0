// A sale for invited buyers. They type a code, or follow a link that carries one.

/** @import { Sale } from '#api' */
import { useState } from 'preact/hooks';
import { api, persist, refused } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { explain } from '../../lib/explain.js';
import { zonedTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { takeLanded } from '../../lib/landing.js';
import { remember, takeFragment } from '../../lib/router.js';
import { session } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';
import { onWake } from '../../lib/wait.js';
import { Fault, Field, Form } from '../../ui/form.jsx';
import { useLatest, useStore, useTask, useTicking } from '../../ui/hooks.js';
import { announce } from '../../ui/messages.jsx';
import { Notice } from '../../ui/parts.jsx';
import { isRestricted } from './phase.js';

const keyOf = (/** @type {string} */ saleId) => `invitation:${saleId}`;
const isBadCode = (/** @type {unknown} */ error) =>
  refused(error, 'wrong_code', 'code_expired', 'invalid_request');

/** Keeps a link's code on the device, so that it outlasts signing in, even in another tab. @param {string} saleId */
export function keepLinkedCode(saleId) {
  const code = takeFragment().get('invitation');
  if (!code) return;
  storage.set(keyOf(saleId), code);
  remember({ fragment: undefined });
}

/** `invited` is undefined until the server has said. @typedef {{ invited?: boolean, linkFault?: string }} Status */

/** @param {Sale} sale @param {unknown} refusal of the buyer's last try */
export function useInvitation(sale, refusal) {
  const { id } = sale;
  const { account } = useStore(session);
  const isNeeded = useTicking(() => isRestricted(sale, now())) && sale.invitation_only;
  const [status, setStatus] = useState(/** @type {Status} */ ({}));
  const latest = useLatest(status);
  const revocation = refused(refusal, 'not_eligible') && refusal;

  /** @param {string} code */
  async function give(code) {
    await api.put('/sales/{id}/invitation', { id, body: { code } });
    storage.set(keyOf(id), null);
    setStatus({ invited: true });
    announce(t('invitation.accepted'));
  }

  /** @param {AbortSignal} signal */
  async function look(signal) {
    const code = storage.get(keyOf(id));
    const invited = takeLanded(id, 'invited');
    try {
      if (code) return await give(code);
      if (invited !== undefined) return setStatus({ invited });
      const read = () => api.get('/sales/{id}/invitation', { id, signal });
      setStatus({ ...latest.current, ...(await persist(read, { signal })) });
    } catch (error) {
      if (signal.aborted || refused(error, 'unauthenticated')) return;
      if (isBadCode(error)) storage.set(keyOf(id), null);
      setStatus({ invited: false, linkFault: code ? explain(error) : undefined });
    }
  }

  useTask(
    (signal) => {
      if (!isNeeded || !account || !sale.published) return;
      // The code may have been given in another tab.
      onWake(signal, () => latest.current.invited || look(signal));
      return look(signal);
    },
    [isNeeded, account?.id, sale.published, revocation],
  );
  return { isNeeded, give, ...status, invited: !isNeeded || status.invited };
}

/** @param {{ sale: Sale, invitation: ReturnType<typeof useInvitation> }} props */
export function Invitation({ sale, invitation: { isNeeded, invited, linkFault, give } }) {
  const { account } = useStore(session);
  if (!isNeeded) return null;
  if (account && invited) return <Notice tone="good">{t('invitation.accepted')}</Notice>;
  const linked = storage.get(keyOf(sale.id));

  /** @param {string} code */
  const submit = (code) =>
    give(code).catch((error) => {
      throw isBadCode(error) ? new Fault('code', explain(error)) : error;
    });
  return (
    <section class="card stack">
      <div class="stack tight">
        <h2>{t('invitation.title')}</h2>
        {!account && <p>{t(linked ? 'invitation.kept' : 'invitation.signIn')}</p>}
        {sale.open_to_all_at && (
          <p class="quiet">
            {t('invitation.opensLater', { time: zonedTime(sale.open_to_all_at) })}
          </p>
        )}
      </div>
      {linkFault && <Notice tone="hot">{t('invitation.linkFailed', { why: linkFault })}</Notice>}
      {account && invited === false && (
        <Form action={(values) => submit(values('code'))} submit={t('invitation.use')}>
          <Field
            label={t('invitation.code')}
            name="code"
            defaultValue={linked ?? ''}
            required
            maxLength={200}
            autocomplete="off"
            autocapitalize="characters"
            spellcheck={false}
          />
        </Form>
      )}
    </section>
  );
}
