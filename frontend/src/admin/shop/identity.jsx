/** @import { ShopIdentity } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { go } from '../../lib/router.js';
import { reloadShop } from '../../lib/session.js';
import { CountrySelect } from '../../ui/countries.jsx';
import { Field, Form, Select, TextArea } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Card } from '../../ui/parts.jsx';
import { PictureField } from '../catalog/picture.jsx';
import { t } from '../i18n.js';
import { CurrencyField } from '../ui/currency.jsx';
import { changed } from '../ui/fields.jsx';
import { Page, Split } from '../ui/layout.jsx';

const FIELDS = /** @type {const} */ ([
  'name',
  'logo_url',
  'accent_color',
  'contact_email',
  'contact_phone',
  'contact_address',
  'country',
  'time_zone',
  'currency',
]);

/** Browsers still give these old names, which a server's zone data may leave out. @type {Record<string, string>} */
const RENAMED_ZONES = {
  'America/Buenos_Aires': 'America/Argentina/Buenos_Aires',
  'America/Indianapolis': 'America/Indiana/Indianapolis',
  'Asia/Calcutta': 'Asia/Kolkata',
  'Asia/Katmandu': 'Asia/Kathmandu',
  'Asia/Rangoon': 'Asia/Yangon',
  'Asia/Saigon': 'Asia/Ho_Chi_Minh',
  'Europe/Kiev': 'Europe/Kyiv',
};

/** @param {string} zone */
const presentName = (zone) => RENAMED_ZONES[zone] ?? zone;

/** Shuts a field that a flag of the server decides, and says why. @param {ShopIdentity} identity @param {ShopIdentity['set_by_flags'][number]} name */
export function unlessFlagged({ set_by_flags }, name) {
  const flags = {
    name: 'shop-name',
    country: 'phone-region',
    time_zone: 'time-zone',
    public_url: 'public-url',
  };
  const hint = t('identity.flagged', { flag: `--${flags[name]}` });
  return set_by_flags.includes(name) ? { name, disabled: true, hint } : { name };
}

/** @param {{ identity: ShopIdentity }} props */
function AccentField({ identity: { accent_color = '', colors } }) {
  const [typed, setTyped] = useState(accent_color);
  const digits = typed.match(/^#?([\da-f]{6})$/i)?.[1];
  return (
    <div class="accent">
      <Field
        label={t('identity.accent')}
        name="accent_color"
        value={typed}
        placeholder={colors.light.fill}
        onInput={(event) => setTyped(event.currentTarget.value)}
        hint={t('identity.accentHint')}
      />
      <input
        type="color"
        aria-label={t('identity.pickColor')}
        value={digits ? `#${digits}` : colors.light.fill}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
    </div>
  );
}

/** A shop that has not said where it is, is offered this device's zone. @param {{ identity: ShopIdentity }} props */
function ZoneField({ identity }) {
  const isNew =
    identity.time_zone === 'UTC' &&
    !identity.currency &&
    !identity.set_by_flags.includes('time_zone');
  const zone = isNew
    ? presentName(Intl.DateTimeFormat().resolvedOptions().timeZone)
    : identity.time_zone;
  const zones = new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone').map(presentName)]);
  return (
    <Select
      label={t('identity.timeZone')}
      options={[...zones].sort().map((name) => [name, name.replaceAll('_', ' ')])}
      defaultValue={zone}
      {...unlessFlagged(identity, 'time_zone')}
    />
  );
}

/** @type {View} */
export async function identityView({ signal }) {
  const identity = await api.get('/admin/shop', { signal });
  const open = FIELDS.filter((name) => !identity.set_by_flags.some((flagged) => flagged === name));

  /** @param {Values} values */
  async function save(values) {
    const before = Object.fromEntries(open.map((name) => [name, identity[name] ?? '']));
    const after = Object.fromEntries(open.map((name) => [name, values(name)]));
    await api.patch('/admin/shop', { body: changed(before, after) });
    await reloadShop();
    toast(t('saved'));
    await go('/admin/shop');
  }
  const look = (
    <>
      <Card title={t('identity.logo')}>
        <PictureField name="logo_url" url={identity.logo_url} kind="emblem" />
      </Card>
      <div class="card">
        <AccentField identity={identity} />
      </div>
    </>
  );
  return (
    <Page title={t('setup.identity')} back={['/admin/shop', t('nav.shop')]}>
      <Form action={save} submit={t('save')}>
        <Split side={look}>
          <div class="card stack">
            <Field
              label={t('identity.name')}
              defaultValue={identity.name === 'flashsale' ? '' : identity.name}
              required
              maxLength={60}
              {...unlessFlagged(identity, 'name')}
            />
            <CountrySelect
              label={t('identity.country')}
              chosen={identity.country}
              hint={t('identity.countryHint')}
              {...unlessFlagged(identity, 'country')}
            />
            <div class="columns">
              <ZoneField identity={identity} />
              <CurrencyField
                label={t('identity.currency')}
                name="currency"
                currency={identity.currency}
              />
            </div>
          </div>
          <Card title={t('identity.contact')}>
            <p class="quiet">{t('identity.contactText')}</p>
            <div class="columns">
              <Field
                label={t('identity.email')}
                name="contact_email"
                inputMode="email"
                defaultValue={identity.contact_email}
                maxLength={254}
              />
              <Field
                label={t('identity.phone')}
                name="contact_phone"
                type="tel"
                defaultValue={identity.contact_phone}
                maxLength={40}
              />
            </div>
            <TextArea
              label={t('identity.address')}
              name="contact_address"
              defaultValue={identity.contact_address}
              rows={3}
              maxLength={500}
            />
          </Card>
        </Split>
      </Form>
    </Page>
  );
}
