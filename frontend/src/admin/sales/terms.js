// The fields of a sale's terms, and how they are read. A disabled field reads as absent.

/** @import { NewSale, Sale, Shop } from '#api' */
/** @import { Values } from '../../ui/form.js' */
import { now } from '../../lib/clock.js';
import { h } from '../../lib/dom.js';
import { Fault, field, select } from '../../ui/form.js';
import { card } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { checkbox, numberField, readMoney, readTime, timeField } from '../ui/fields.js';
import { deliveryNotice } from './parts.js';

const HOUR_MS = 3_600_000;

/** A new sale starts on a whole hour. A copy keeps its original's length. @param {Sale | undefined} sale @param {boolean} isNew */
function timesOf(sale, isNew) {
  const start =
    sale && !isNew ? Date.parse(sale.starts_at) : Math.ceil(now() / HOUR_MS + 0.25) * HOUR_MS;
  const shift = (/** @type {string | undefined} */ instant) =>
    sale && instant ? start + Date.parse(instant) - Date.parse(sale.starts_at) : undefined;
  const end = shift(sale?.ends_at) ?? start + 24 * HOUR_MS;
  return { start, end, draw: shift(sale?.draw_at) ?? Math.round((start + end) / 120_000) * 60_000 };
}

/** @param {Sale | undefined} sale @param {{ isNew: boolean, started: boolean }} state */
export function scheduleCard(sale, { isNew, started }) {
  const { start, end, draw } = timesOf(sale, isNew);
  const modes = /** @type {const} */ (['first_come', 'draw']).map((mode) => [
    mode,
    t(`mode.${mode}`),
  ]);
  const drawAt = timeField(t('terms.drawAt'), 'draw_at', draw, {
    disabled: started && draw <= now(),
  });
  return card(
    t('terms.schedule'),
    h(
      'div.columns',
      timeField(t('sale.starts'), 'starts_at', start, { disabled: started }),
      timeField(t('sale.ends'), 'ends_at', end, { disabled: started && end <= now() }),
    ),
    h(
      'div.columns',
      select(
        t('terms.mode'),
        'mode',
        modes,
        { value: sale?.mode, disabled: started },
        t('terms.modeHint'),
      ),
      h('fieldset', { name: 'forDraw' }, drawAt),
    ),
    h(
      'fieldset',
      { name: 'forFirstCome' },
      checkbox(
        t('terms.waitingList'),
        'waiting_list',
        sale?.waiting_list ?? false,
        t('terms.waitingListHint'),
      ),
    ),
  );
}

/** @param {Sale | undefined} sale @param {Shop} shop */
export function accessCard(sale, shop) {
  const policies = /** @type {const} */ (['always', 'when_suspicious', 'never']).map((each) => [
    each,
    t(`policy.${each}`),
  ]);
  return card(
    t('terms.access'),
    h(
      'div.columns',
      numberField(t('terms.limit'), 'per_buyer_limit', sale?.per_buyer_limit ?? 1, {
        min: '1',
        max: '1000',
      }),
      numberField(t('sale.minLevel'), 'min_level', sale?.min_level ?? 0),
      select(t('terms.challenge'), 'challenge_policy', policies, { value: sale?.challenge_policy }),
    ),
    checkbox(
      t('sale.verifiedOnly'),
      'require_verified',
      sale?.require_verified ?? false,
      t('terms.verifiedHint'),
    ),
    h('fieldset', { name: 'forVerified' }, deliveryNotice(shop)),
  );
}

/** @param {Sale | undefined} sale @param {Node} shippingFee */
export function paymentCard(sale, shippingFee) {
  /** @param {string} label @param {string} name @param {number} seconds @param {string} hint */
  const minutes = (label, name, seconds, hint) =>
    numberField(
      label,
      name,
      Number((seconds / 60).toFixed(3)),
      { step: 'any', min: '0.016', max: '43200' },
      hint,
    );
  return card(
    t('terms.payment'),
    h(
      'div.columns',
      minutes(
        t('terms.payMinutes'),
        'payment_window_seconds',
        sale?.payment_window_seconds ?? 900,
        t('terms.payMinutesHint'),
      ),
      minutes(
        t('terms.offerMinutes'),
        'offer_window_seconds',
        sale?.offer_window_seconds ?? 21600,
        t('terms.offerMinutesHint'),
      ),
    ),
    checkbox(t('terms.shipped'), 'requires_shipping', sale?.requires_shipping ?? true),
    h(
      'div.columns',
      shippingFee,
      field(
        t('terms.checkoutUrl'),
        'checkout_url',
        { type: 'url', value: sale?.checkout_url, placeholder: 'https://' },
        t('terms.checkoutUrlHint'),
      ),
    ),
  );
}

/** Shows the fields that the present choices call for. @param {HTMLFormElement} form @param {EventTarget | null} [touched] */
export function arrange({ mode, require_verified, forDraw, forFirstCome, forVerified }, touched) {
  const isDraw = mode.value === 'draw';
  if (touched === mode) require_verified.checked = isDraw;
  forDraw.hidden = forDraw.disabled = !isDraw;
  forFirstCome.hidden = forFirstCome.disabled = isDraw;
  forVerified.hidden = !require_verified.checked || !forVerified.firstChild;
}

/** @param {Values} values @param {HTMLFormElement} form @param {string} currency */
export function readTerms(values, form, currency) {
  const time = (/** @type {string} */ name) => (values(name) ? readTime(values, name) : undefined);
  const [starts_at, draw_at, ends_at] = [time('starts_at'), time('draw_at'), time('ends_at')];
  if (starts_at && ends_at && ends_at <= starts_at)
    throw new Fault('ends_at', t('terms.endsTooEarly'));
  if (draw_at && (draw_at <= (starts_at ?? '') || (ends_at && draw_at >= ends_at))) {
    throw new Fault('draw_at', t('terms.drawOutside'));
  }
  return {
    starts_at,
    draw_at,
    ends_at,
    mode: /** @type {NewSale['mode']} */ (form.mode.value),
    waiting_list: form.mode.value === 'draw' || !!values('waiting_list'),
    per_buyer_limit: Number(values('per_buyer_limit')),
    min_level: Number(values('min_level')),
    challenge_policy: /** @type {NewSale['challenge_policy']} */ (values('challenge_policy')),
    require_verified: !!values('require_verified'),
    payment_window_seconds: Math.round(60 * Number(values('payment_window_seconds'))),
    offer_window_seconds: Math.round(60 * Number(values('offer_window_seconds'))),
    requires_shipping: !!values('requires_shipping'),
    shipping_fee: readMoney(values, 'shipping_fee', currency),
    checkout_url: values('checkout_url'),
  };
}
