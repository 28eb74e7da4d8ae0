// The shop's settings, as a list that leads a new merchant through what is missing.

/** @import { ProviderStatus, SetupItem, Shop, ShopIdentity } from '#api' */
/** @import { Child, View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { reloadShop } from '../../lib/session.js';
import { countryName } from '../../ui/countries.jsx';
import { Field, Form } from '../../ui/form.jsx';
import { Badge, Card, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, Page } from '../ui/layout.jsx';
import { unlessFlagged } from './identity.jsx';
import { LEGAL_PAGES } from './legal.jsx';
import { PROVIDER_SETTINGS, Provider } from './providers.jsx';
import { TestMessage } from './test-message.jsx';

/** @param {{ title: string, missing: SetupItem[], children: Child }} props */
const Step = ({ title, missing, children }) => (
  <Card
    title={title}
    controls={
      missing.length ? (
        <Badge tone="warn">{t('setup.toDo')}</Badge>
      ) : (
        <Badge tone="good">{t('setup.set')}</Badge>
      )
    }
  >
    {missing.length > 0 && (
      <ul class="stack tight">
        {missing.map((item) => (
          <li>{t(`setup.missing.${item}`)}</li>
        ))}
      </ul>
    )}
    {children}
  </Card>
);

/** Secrets stay out of the database, so these are set where the server is started. @param {{ text: string, lines: string[] }} props */
const Environment = ({ text, lines }) => (
  <>
    <p class="quiet">{text}</p>
    <code class="settings">{lines.join('\n')}</code>
  </>
);

/** @param {{ shop: Shop, providers: ProviderStatus[], origin: string }} props */
function WaysToPay({ shop: { payment_methods }, providers, origin }) {
  const absent = PROVIDER_SETTINGS.filter(([method]) => !payment_methods.includes(method));
  return (
    <>
      {providers.map((status) => (
        <Provider key={status.method} status={status} />
      ))}
      {payment_methods.includes('demo') && <p class="quiet">{t('method.demo')}</p>}
      {!payment_methods.length && <p class="quiet">{t('setup.ownCheckout')}</p>}
      {absent.map(([method, names]) => (
        <details key={method}>
          <summary>{t('provider.add', { name: t(`method.${method}`) })}</summary>
          <div class="stack tight">
            <Environment
              text={t(`provider.setUp.${method}`, { url: `${origin}/api/v1/stripe/events` })}
              lines={names.map((name) => `FLASHSALE_${name}`)}
            />
          </div>
        </details>
      ))}
    </>
  );
}

/** The address is proved by opening the console there, since the server never calls it. @param {{ identity: ShopIdentity }} props */
function PublicAddress({ identity }) {
  const { public_url } = identity;
  const attributes = unlessFlagged(identity, 'public_url');
  const field = (
    <Field
      key={public_url}
      label={t('setup.addressLabel')}
      defaultValue={public_url}
      placeholder="https://shop.example"
      inputMode="url"
      autocapitalize="none"
      {...attributes}
    />
  );
  /** @param {Values} values */
  const save = (values) =>
    applied(api.patch('/admin/shop', { body: { public_url: values('public_url') } }));
  return (
    <>
      {attributes.disabled ? (
        field
      ) : (
        <Form action={save} submit={t('save')} kind="">
          {field}
        </Form>
      )}
      {public_url === location.origin ? (
        <Notice tone="good">{t('setup.addressWorks')}</Notice>
      ) : (
        public_url && (
          <Notice tone="info">
            <p>{t('setup.addressUnproved')}</p>
            <a href={`${public_url}/admin/shop`} target="_blank" rel="noopener">
              {t('setup.tryAddress')}
            </a>
          </Notice>
        )
      )}
    </>
  );
}

/** @type {View} */
export async function setupView({ signal }) {
  const [identity, { missing }, shop, products, providers] = await Promise.all([
    api.get('/admin/shop', { signal }),
    api.get('/admin/shop/checklist', { signal }),
    reloadShop(),
    api.get('/admin/products', { query: { limit: 1 }, signal }),
    api.get('/admin/payment-providers', { signal }),
  ]);
  /** @param {SetupItem[]} items */
  const among = (...items) => items.filter((item) => missing.includes(item));
  const unsaid = among('name', 'contact', 'country', 'currency');
  const { name, country, time_zone, currency } = identity;
  const next = products.items.length ? /** @type {const} */ ('sales') : 'products';
  return (
    <Page
      title={t('nav.shop')}
      note={t(missing.length ? 'setup.unfinished' : 'setup.finished')}
      actions={
        <a class={missing.length ? 'button' : 'button primary'} href={`/admin/${next}/new`}>
          {t(`${next}.new`)}
        </a>
      }
    >
      <div class="sheet stack">
        <Step title={t('setup.identity')} missing={unsaid}>
          {!unsaid.length && (
            <p class="quiet">
              {joined([name, country && countryName(country), time_zone, currency])}
            </p>
          )}
          <div>
            <a class={unsaid.length ? 'button primary' : 'button'} href="/admin/shop/identity">
              {t('setup.editIdentity')}
            </a>
          </div>
        </Step>
        <Step title={t('setup.payments')} missing={among('payments')}>
          <WaysToPay
            shop={shop}
            providers={providers.items}
            origin={identity.public_url ?? 'https://…'}
          />
        </Step>
        <Step title={t('setup.mail')} missing={among('mail')}>
          {missing.includes('mail') ? (
            <Environment
              text={t('setup.smtp')}
              lines={[
                'FLASHSALE_SMTP_URL=smtps://user:password@smtp.example.com',
                'FLASHSALE_MAIL_FROM=shop@example.com',
              ]}
            />
          ) : (
            <TestMessage />
          )}
        </Step>
        <Step title={t('setup.address')} missing={among('public_url')}>
          <PublicAddress identity={identity} />
        </Step>
        <Step title={t('legal.title')} missing={among('terms', 'privacy')}>
          <ul class="stack tight">
            {LEGAL_PAGES.map((kind) => (
              <li class="row spread">
                <a href={`/admin/shop/pages/${kind}`}>{t(`legal.${kind}`)}</a>
                <span class="hint">
                  {t(shop.pages.includes(kind) ? 'legal.shown' : 'legal.unwritten')}
                </span>
              </li>
            ))}
          </ul>
        </Step>
      </div>
    </Page>
  );
}
