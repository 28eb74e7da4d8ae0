// The choices and the one button. They stay in place as the sale changes around them, so that a
// buyer can be typing, or resting on the button, when it starts.

/** @import { Sale } from '#api' */
/** @import { Session } from '../../lib/session.js' */
/** @import { Flow } from './flow.js' */
/** @import { Standing } from './standing.js' */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { refused } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { opensAt } from '../../lib/lobby.js';
import { go } from '../../lib/router.js';
import { askToSignIn, session } from '../../lib/session.js';
import { valuesOf } from '../../ui/form.jsx';
import { useStore, useTask, useTicking } from '../../ui/hooks.js';
import { announce } from '../../ui/messages.jsx';
import { Notice } from '../../ui/parts.jsx';
import { andBack } from '../account/onward.js';
import { TermsNotice } from '../legal.jsx';
import { Timer } from '../parts.jsx';
import { ChallengeField, challengesAreServed } from './challenge.jsx';
import { Choices, useChoice } from './choices.jsx';
import { DeliberateButton } from './deliberate.jsx';
import { isOnOffer, isRestricted, offerAt } from './phase.js';
import { allowance } from './standing.js';
import { Trouble } from './trouble.jsx';

/** What stands between this visitor and the sale. @param {Sale} sale @param {Session} session @param {{ restricted: boolean, invited?: boolean }} access */
function hurdleOf(sale, { known, account, ended }, { restricted, invited }) {
  if (!account || ended) return known ? 'signIn' : undefined;
  if (restricted && account.level < sale.min_level) return 'level';
  if (invited === false) return 'invitation';
  return sale.require_verified && !account.verified ? 'verify' : undefined;
}

/** What the button does instead of buying. */
const DETOURS = {
  signIn: () => (session.get().ended ? askToSignIn() : go(andBack('/sign-in'))),
  verify: () => go(andBack('/verify')),
  level: undefined,
  invitation: undefined,
};

/** @param {Sale} sale @param {ReturnType<typeof offerAt>} offer */
function labelOf({ mode }, offer) {
  return t(mode === 'fair_start' && offer === 'upcoming' ? 'countdown.lobby' : `offer.${offer}`);
}

/** What the button's label leaves unsaid. @param {Sale} sale @param {ReturnType<typeof offerAt>} offer */
function hintOf({ mode }, offer) {
  if (mode === 'fair_start' && offer === 'upcoming') return t('hint.beforeLobby');
  if (mode === 'fair_start' && offer === 'join') return t('hint.late');
  const explained =
    offer === 'held' || offer === 'join' || offer === 'upcoming' || offer === 'lobby';
  return explained ? t(`hint.${offer}`) : undefined;
}

/** The price that the buyer has been shown. It follows a cut, and a rise only once they accept it. @param {number} price */
function useAgreedPrice(price) {
  const [agreed, setAgreed] = useState(price);
  useLayoutEffect(() => setAgreed(Math.min(agreed, price)), [price]);
  return { agreed: Math.min(agreed, price), accept: () => setAgreed(price) };
}

/** @param {{ sale: Sale, from: number, accept: () => void }} props */
function PriceRise({ sale: { price, currency }, from, accept }) {
  const prices = { from: money(from, currency), to: money(price, currency) };
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  useTask(() => ref.current?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <div role="alert" ref={ref}>
      <Notice tone="hot">
        <strong>{t('sale.priceRose', prices)}</strong>
        <div>
          <DeliberateButton key={price} action={accept}>
            {t('sale.acceptPrice', prices)}
          </DeliberateButton>
        </div>
      </Notice>
    </div>
  );
}

/** @param {{ sale: Sale, standing: Standing, flow?: Flow, invited?: boolean }} props `invited` is undefined until it is known. */
export function BuyForm({ sale, standing, flow, invited }) {
  const who = useStore(session);
  const choice = useChoice(sale, allowance(standing, sale.per_buyer_limit));
  const { variant, quantity } = choice;
  const offer = useTicking(() => offerAt(sale, variant ?? sale, quantity, now()));
  const { agreed, accept } = useAgreedPrice(sale.price);
  const hasRisen = sale.price > agreed;

  const isAhead = isOnOffer(offer) || offer === 'upcoming';
  const restricted = useTicking(() => isRestricted(sale, now()));
  const hurdle = isAhead ? hurdleOf(sale, who, { restricted, invited }) : undefined;
  const detour = hurdle && DETOURS[hurdle];
  const sending = standing.step === 'sending';
  const isKnown = standing.step !== 'looking' && invited !== undefined;
  const looking = !isKnown && isOnOffer(offer) && !hurdle;
  const ready = isKnown && !sending && !hurdle && !hasRisen && isOnOffer(offer);

  const suspected = useRef(false);
  suspected.current ||= refused(standing.refusal, 'challenge_required');
  const challenged =
    useTicking(() => challengesAreServed(sale)) &&
    (sale.challenge_policy === 'always' || suspected.current) &&
    isAhead &&
    isKnown &&
    // An answer that was typed stays through signing in again.
    (!hurdle || !!who.ended);

  // On a phone the challenge would otherwise appear below the screen, unseen until the start.
  const ref = useRef(/** @type {HTMLFormElement | null} */ (null));
  useTask(() => {
    if (challenged && offer === 'upcoming') ref.current?.scrollIntoView({ block: 'nearest' });
  }, [challenged]);

  const wasOnOffer = useRef(isOnOffer(offer));
  useTask(() => {
    if (isOnOffer(offer) && !wasOnOffer.current) {
      announce(t('sale.open'));
      flow?.dismiss();
    }
    wasOnOffer.current = isOnOffer(offer);
  }, [isOnOffer(offer)]);

  /** @param {HTMLFormElement} form */
  function buy(form) {
    const values = valuesOf(form);
    const challenge_id = values('challenge_id');
    flow?.buy({
      variant_id: variant?.id,
      quantity,
      max_price: agreed,
      join_line: offer !== 'buy',
      ...(challenge_id && { challenge_id, answer: values('answer') }),
    });
  }

  const label = hurdle ? t(`hurdle.${hurdle}`, { level: sale.min_level }) : labelOf(sale, offer);
  // Everyone is told how a fair start works, since that is a reason to sign in.
  const hint = (!hurdle || sale.mode === 'fair_start') && hintOf(sale, offer);
  return (
    <form
      class="stack buying"
      ref={ref}
      onSubmit={(event) => {
        event.preventDefault();
        if (detour) detour();
        else if (ready) buy(event.currentTarget);
      }}
    >
      <Choices sale={sale} choice={choice} />
      {challenged && <ChallengeField saleId={sale.id} spent={standing.challengesSpent} />}
      <button
        type="submit"
        class="button large hot"
        aria-disabled={!ready && !detour}
        aria-busy={sending || looking}
        formNoValidate={!ready}
      >
        {sending ? t('offer.sending') : label}
        {offer === 'upcoming' && !hurdle && (
          <span aria-hidden="true">
            <Timer until={opensAt(sale)} />
          </span>
        )}
      </button>
      {/* These come below the button, so that it never moves from under a finger. */}
      {hasRisen ? (
        <PriceRise
          sale={sale}
          from={agreed}
          accept={() => {
            flow?.dismiss();
            accept();
          }}
        />
      ) : (
        <Trouble standing={standing} />
      )}
      {isAhead && <TermsNotice />}
      {hint && <p class="hint">{hint}</p>}
    </form>
  );
}
