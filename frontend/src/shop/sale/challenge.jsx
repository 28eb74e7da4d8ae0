/** @import { Challenge, Sale } from '#api' */
import { useRef, useState } from 'preact/hooks';
import { api, transient } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { explain } from '../../lib/explain.js';
import { t } from '../../lib/i18n.js';
import { opensAt } from '../../lib/lobby.js';
import { session } from '../../lib/session.js';
import { backoff } from '../../lib/wait.js';
import { useTask, useTicking } from '../../ui/hooks.js';

/** Challenges are served from two minutes before a sale opens. Each page picks its own moment. */
const LEAD_MS = 90_000 + Math.random() * 28_000;

/** @param {Sale} sale */
export const challengesAreServed = (sale) => now() >= Date.parse(opensAt(sale)) - LEAD_MS;

/** @typedef {{ challenge?: Challenge, fault?: string, until: number }} Shown It is replaced at `until`. */

/** @param {Shown} props */
function Media({ challenge, fault }) {
  if (!challenge) return fault ? <p class="hint">{fault}</p> : <span class="spinner" />;
  if (challenge.kind === 'picture') return <img src={challenge.media} alt={t('challenge.alt')} />;
  // biome-ignore lint/a11y/useMediaCaption: A caption would be the answer.
  return <audio src={challenge.media} controls />;
}

/** Keeps one unspent challenge on show, as the fields `challenge_id` and `answer`. @param {{ saleId: string, spent: number }} props */
export function ChallengeField({ saleId: id, spent }) {
  const [kind, setKind] = useState(/** @type {Challenge['kind']} */ ('picture'));
  const [renewals, setRenewals] = useState(0);
  const [shown, setShown] = useState(/** @type {Shown} */ ({ until: Infinity }));
  const answer = useRef(/** @type {HTMLInputElement | null} */ (null));
  const failures = useRef(0);

  useTask(
    async (signal) => {
      setShown({ until: Infinity });
      if (answer.current) answer.current.value = '';
      try {
        const challenge = await api.post('/sales/{id}/challenges', { id, body: { kind }, signal });
        failures.current = 0;
        setShown({ challenge, until: Date.parse(challenge.expires_at) });
      } catch (error) {
        if (signal.aborted) return;
        const until = now() + backoff(++failures.current, Object(error).retryAfterMs);
        setShown({ fault: transient(error) ? undefined : explain(error), until });
      }
    },
    [kind, renewals, spent],
  );
  const renew = () => setRenewals(renewals + 1);
  const due = useTicking(() => now() >= shown.until && !document.hidden && !session.get().ended);
  useTask(() => due && renew(), [due]);

  const isPicture = kind === 'picture';
  return (
    <div class="field">
      <label for="answer">{t(`challenge.${kind}`)}</label>
      <div class="challenge">
        <div>
          <Media {...shown} />
        </div>
        <input
          ref={answer}
          id="answer"
          name="answer"
          required
          inputMode="numeric"
          placeholder="?"
          autocomplete="off"
        />
      </div>
      <input type="hidden" name="challenge_id" value={shown.challenge?.id ?? ''} />
      <div class="row">
        <button type="button" class="link" onClick={() => shown.until < Infinity && renew()}>
          {t('challenge.another')}
        </button>
        <button type="button" class="link" onClick={() => setKind(isPicture ? 'audio' : 'picture')}>
          {t(isPicture ? 'challenge.toAudio' : 'challenge.toPicture')}
        </button>
      </div>
    </div>
  );
}
