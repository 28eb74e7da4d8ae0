/** @import { Account, PassRequest, Sale, Variant } from '#api' */
/** @import { Standing } from './purchase.js' */
import { refused } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { announce, h, refill } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { explain, notice } from '../../ui/parts.js';
import { andBack } from '../parts.js';
import { challengeBox } from './challenge.js';
import { awaitsDraw, isOnOffer, offerAt } from './phase.js';
import { hasUnits, isOpen } from './purchase.js';

/** What stands between this visitor and the sale. @param {Sale} sale @param {Account} [account] */
function hurdle(sale, account) {
  if (!account) return 'signIn';
  if (account.level < sale.min_level) return 'level';
  return sale.require_verified && !account.verified ? 'verify' : undefined;
}

/** @param {Sale} sale @param {Variant} variant */
function stockNote(sale, { availability, available, total_stock }) {
  if (awaitsDraw(sale)) return t('stock.units', { count: total_stock });
  return t(`variant.${availability}`, { count: available });
}

/**
 * The choices and the one button. Its controls stay in place as the sale changes around them, so
 * that a buyer can be typing, or resting on the button, when it starts.
 * @param {{ id: string, variant: string | null, signal: AbortSignal, buy: (request: PassRequest) => unknown }} page
 */
export function buyForm({ id, variant: chosen, signal, buy }) {
  const [variants, quantity, alert] = [
    h('div'),
    h('div.field.quantity'),
    h('div', { role: 'alert' }),
  ];
  const challenge = challengeBox(id, signal);
  const button = h('button.button.large.hot');
  const hint = h('p.hint');
  const element = h(
    'form.stack.buying',
    variants,
    quantity,
    challenge.element,
    alert,
    button,
    hint,
  );
  let suspected = false;
  /** @type {ReturnType<typeof offerAt> | undefined} */
  let lastOffer;
  /** @type {unknown} */
  let outdated;

  /** @param {Variant} variant */
  const choice = ({ id: value, name }) =>
    h(
      'label.choice',
      h('input', {
        type: 'radio',
        name: 'variant',
        required: true,
        value,
        checked: value === chosen,
      }),
      h('span', name, h('small')),
    );

  /** @param {Sale} sale */
  function drawChoices(sale) {
    const named = sale.variants.filter(({ name }) => name);
    if (sale.variants.length === 1) chosen = sale.variants[0]?.id ?? null;
    refill(
      variants,
      named.map(({ id, name }) => id + name),
      () =>
        named.length > 0 &&
        h('fieldset', h('legend', t('sale.option')), h('div.choices', named.map(choice))),
    );
    variants.querySelectorAll('small').forEach((note, place) => {
      const variant = /** @type {Variant} */ (named[place]);
      note.textContent = stockNote(sale, variant);
      note.closest('label')?.classList.toggle('gone', !variant.available && !awaitsDraw(sale));
    });
    const length = sale.per_buyer_limit;
    refill(
      quantity,
      length,
      () =>
        length > 1 && [
          h('label', { htmlFor: 'quantity' }, t('sale.quantity')),
          h(
            'select',
            { id: 'quantity', name: 'quantity' },
            Array.from({ length }, (_, n) => h('option', n + 1)),
          ),
        ],
    );
  }

  /** @param {Sale} sale @param {Account | undefined} account @param {Standing} standing */
  function update(sale, account, standing) {
    const { step, purchase, refusal, retrying } = standing;
    drawChoices(sale);
    const stock = sale.variants.find((variant) => variant.id === chosen) ?? sale;
    const offer = offerAt(sale, stock, now());
    const satisfied = hasUnits(standing) && (purchase?.quantity ?? 0) >= sale.per_buyer_limit;
    element.hidden = isOpen(purchase) || satisfied || offer === 'ended';
    if (lastOffer && !isOnOffer(lastOffer) && isOnOffer(offer) && !element.hidden) {
      announce(t('sale.open'));
      outdated = refusal;
    }
    lastOffer = offer;

    const soon = isOnOffer(offer) || offer === 'upcoming';
    const blocker = soon && step !== 'looking' ? hurdle(sale, account) : undefined;
    const detour = blocker && { signIn: '/sign-in', verify: '/verify', level: '' }[blocker];
    const ready = step === 'known' && !blocker && isOnOffer(offer);
    const sending = step === 'sending';
    const label = blocker ? t(`hurdle.${blocker}`, { level: sale.min_level }) : t(`offer.${offer}`);
    button.textContent = sending ? t('offer.sending') : label;
    button.setAttribute('aria-disabled', `${!ready && !detour}`);
    button.setAttribute('aria-busy', `${sending}`);
    button.formNoValidate = !ready;
    const explained = offer === 'held' || offer === 'join' || offer === 'upcoming';
    hint.textContent = explained && !blocker ? t(`hint.${offer}`) : '';
    const [tone, message] = retrying
      ? /** @type {const} */ (['warn', t('standing.retrying')])
      : /** @type {const} */ (['hot', !!refusal && refusal !== outdated && explain(refusal)]);
    refill(alert, message, () => {
      if (!message) return null;
      // The button may have been pressed from far above.
      queueMicrotask(() => alert.scrollIntoView({ block: 'nearest' }));
      return notice(tone, message);
    });

    suspected ||= refused(refusal, 'challenge_required');
    const asked = sale.challenge_policy === 'always' || suspected;
    if (!sending)
      challenge.update(
        sale,
        asked && soon && !!account && !blocker && !element.hidden && step === 'known',
      );

    element.onchange = ({ target }) => {
      if (!(target instanceof HTMLInputElement) || target.name !== 'variant') return;
      chosen = target.value;
      update(sale, account, standing);
    };
    element.onsubmit = (event) => {
      event.preventDefault();
      if (detour) {
        if (stock !== sale && sale.variants[1])
          history.replaceState(null, '', `?variant=${chosen}`);
        go(andBack(detour));
      } else if (ready) {
        const units = Number(new FormData(element).get('quantity') ?? 1);
        buy({
          variant_id: stock.id,
          quantity: units,
          join_line: offer !== 'buy',
          ...challenge.spend(),
        });
      }
    };
  }

  return { element, update };
}
