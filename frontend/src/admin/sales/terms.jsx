// The fields of a sale's terms, and how they are read. A disabled field reads as absent.

/** @import { NewSale, Sale, Shop } from '#api' */
/** @import { Labels, Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { now } from '../../lib/clock.js';
import { Fault, Field, Select } from '../../ui/form.jsx';
import { Card, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox, NumberField, readTime, TimeField } from '../ui/fields.jsx';
import { ModeChoice, RECOMMENDED_MODE } from './mode.jsx';
import { TypedNightNotice } from './night-notice.jsx';
import { DeliveryNotice } from './parts.jsx';

const POLICIES = /** @type {const} */ (['always', 'when_suspicious', 'never']);
const HOUR_MS = 3_600_000;

/** A new sale starts on a whole hour, and lasts a day. @param {Sale | undefined} sale */
function timesOf(sale) {
  const given = (/** @type {string | undefined} */ instant) =>
    instant ? Date.parse(instant) : undefined;
  const start = given(sale?.starts_at) ?? Math.ceil(now() / HOUR_MS + 0.25) * HOUR_MS;
  const end = given(sale?.ends_at) ?? start + 24 * HOUR_MS;
  const middle = Math.round((start + end) / 120_000) * 60_000;
  const draw = (sale?.mode === 'draw' && given(sale.draw_at)) || middle;
  return { start, end, draw, openToAll: given(sale?.open_to_all_at) ?? middle };
}

/** @param {{ sale?: Sale, opened: boolean, timeZone: string, verifiedOnly: boolean }} props */
export function ScheduleCard({ sale, opened, timeZone, verifiedOnly }) {
  const [{ start, end, draw }] = useState(() => timesOf(sale));
  const [shownAt] = useState(now);
  const [mode, setMode] = useState(sale?.mode ?? RECOMMENDED_MODE);
  const isFixed = (/** @type {number} */ instant) => opened && instant <= shownAt;
  return (
    <Card title={t('terms.schedule')}>
      {opened && !isFixed(start) && <Notice tone="info">{t('terms.lobbyIsOpen')}</Notice>}
      <ModeChoice mode={mode} disabled={opened} onChange={setMode} />
      {mode !== 'first_come' && !verifiedOnly && (
        <Notice tone="info">{t('terms.unverifiedDraw')}</Notice>
      )}
      <div class="columns">
        <TimeField
          label={t('sale.starts')}
          name="starts_at"
          instant={start}
          disabled={isFixed(start)}
        />
        <TimeField label={t('sale.ends')} name="ends_at" instant={end} disabled={isFixed(end)} />
      </div>
      {mode === 'fair_start' && (
        <div class="columns">
          <MinutesField
            label={t('terms.lobbyMinutes')}
            name="lobby_seconds"
            seconds={sale?.lobby_seconds ?? 600}
            disabled={opened}
            hint={t('terms.lobbyMinutesHint')}
          />
        </div>
      )}
      {mode === 'draw' && (
        <>
          <div class="columns">
            <TimeField
              label={t('terms.drawAt')}
              name="draw_at"
              instant={draw}
              disabled={isFixed(draw)}
            />
          </div>
          <TypedNightNotice timeZone={timeZone} />
        </>
      )}
      {mode === 'first_come' && (
        <Checkbox
          label={t('terms.waitingList')}
          name="waiting_list"
          defaultChecked={sale?.waiting_list}
          hint={t('terms.waitingListHint')}
        />
      )}
    </Card>
  );
}

/** The time at which an invitation and a level stop counting. @param {{ sale?: Sale }} props */
function OpenToAll({ sale }) {
  const [{ openToAll }] = useState(() => timesOf(sale));
  const [wanted, setWanted] = useState(!!sale?.open_to_all_at);
  return (
    <>
      <Checkbox
        label={t('terms.openLater')}
        name="open_later"
        checked={wanted}
        onChange={(event) => setWanted(event.currentTarget.checked)}
        hint={t('terms.openLaterHint')}
      />
      {wanted && (
        <div class="columns">
          <TimeField label={t('sale.openToAll')} name="open_to_all_at" instant={openToAll} />
        </div>
      )}
    </>
  );
}

/** @param {{ sale?: Sale, shop: Shop, verifiedOnly: boolean, onVerifiedOnly: (ticked: boolean) => void }} props */
export function AccessCard({ sale, shop, verifiedOnly, onVerifiedOnly }) {
  const [invitedOnly, setInvitedOnly] = useState(!!sale?.invitation_only);
  const [hasLevel, setHasLevel] = useState(!!sale?.min_level);
  return (
    <Card title={t('terms.access')}>
      <div class="columns">
        <NumberField
          label={t('terms.limit')}
          name="per_buyer_limit"
          defaultValue={sale?.per_buyer_limit ?? 1}
          min="1"
          max="1000"
        />
        <NumberField
          label={t('sale.minLevel')}
          name="min_level"
          defaultValue={sale?.min_level ?? 0}
          onInput={(event) => setHasLevel(Number(event.currentTarget.value) > 0)}
        />
        <Select
          label={t('terms.challenge')}
          name="challenge_policy"
          options={POLICIES.map((each) => [each, t(`policy.${each}`)])}
          defaultValue={sale?.challenge_policy}
        />
      </div>
      <Checkbox
        label={t('sale.verifiedOnly')}
        name="require_verified"
        checked={verifiedOnly}
        onChange={(event) => onVerifiedOnly(event.currentTarget.checked)}
        hint={t('terms.verifiedHint')}
      />
      {verifiedOnly && <DeliveryNotice shop={shop} />}
      <Checkbox
        label={t('sale.invitedOnly')}
        name="invitation_only"
        checked={invitedOnly}
        onChange={(event) => setInvitedOnly(event.currentTarget.checked)}
        hint={t('terms.invitedHint')}
      />
      {(invitedOnly || hasLevel) && <OpenToAll sale={sale} />}
    </Card>
  );
}

/** @param {Labels & { seconds: number, disabled?: boolean }} props */
const MinutesField = ({ seconds, ...labels }) => (
  <NumberField
    {...labels}
    defaultValue={Number((seconds / 60).toFixed(3))}
    step="any"
    min="0.016"
    max="43200"
  />
);

/** @param {{ sale?: Sale }} props */
export const PaymentCard = ({ sale }) => (
  <Card title={t('terms.payment')}>
    <div class="columns">
      <MinutesField
        label={t('terms.payMinutes')}
        name="payment_window_seconds"
        seconds={sale?.payment_window_seconds ?? 900}
        hint={t('terms.payMinutesHint')}
      />
      <MinutesField
        label={t('terms.offerMinutes')}
        name="offer_window_seconds"
        seconds={sale?.offer_window_seconds ?? 21600}
        hint={t('terms.offerMinutesHint')}
      />
    </div>
    <div class="columns">
      <Field
        label={t('terms.checkoutUrl')}
        name="checkout_url"
        type="url"
        defaultValue={sale?.checkout_url}
        placeholder="https://"
        hint={t('terms.checkoutUrlHint')}
      />
    </div>
  </Card>
);

/** @param {Values} values @param {Sale['mode'] | undefined} fixedMode of a sale that buyers can take part in */
export function readTerms(values, fixedMode) {
  const time = (/** @type {string} */ name) => (values(name) ? readTime(values, name) : undefined);
  const [starts_at, draw_at, ends_at] = [time('starts_at'), time('draw_at'), time('ends_at')];
  if (starts_at && ends_at && ends_at <= starts_at)
    throw new Fault('ends_at', t('field.must_follow_start'));
  if (draw_at && (draw_at <= (starts_at ?? '') || (ends_at && draw_at >= ends_at))) {
    throw new Fault('draw_at', t('terms.drawOutside'));
  }
  const seconds = (/** @type {string} */ name) =>
    values(name) ? Math.round(60 * Number(values(name))) : undefined;
  const mode = fixedMode ?? /** @type {Sale['mode']} */ (values('mode'));
  return {
    starts_at,
    draw_at,
    ends_at,
    mode,
    lobby_seconds: seconds('lobby_seconds'),
    waiting_list: mode !== 'first_come' || !!values('waiting_list'),
    per_buyer_limit: Number(values('per_buyer_limit')),
    min_level: Number(values('min_level')),
    challenge_policy: /** @type {NewSale['challenge_policy']} */ (values('challenge_policy')),
    require_verified: !!values('require_verified'),
    invitation_only: !!values('invitation_only'),
    // Null removes it, which the generated types do not know.
    open_to_all_at: /** @type {string} */ (time('open_to_all_at') ?? null),
    payment_window_seconds: seconds('payment_window_seconds'),
    offer_window_seconds: seconds('offer_window_seconds'),
    checkout_url: values('checkout_url'),
  };
}
