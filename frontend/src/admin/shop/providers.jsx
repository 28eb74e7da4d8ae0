// The payment providers that are set up, and how to set up the others.

/** @import { ProviderCheck, ProviderStatus } from '#api' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { Badge, Button, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

export const PROVIDER_SETTINGS = /** @type {const} */ ([
  ['stripe', ['STRIPE_SECRET_KEY=sk_live_…', 'STRIPE_WEBHOOK_SECRET=whsec_…']],
  ['alipay', ['ALIPAY_APP_ID=2021…', 'ALIPAY_PRIVATE_KEY=app.pem', 'ALIPAY_PUBLIC_KEY=alipay.pem']],
  [
    'wechat_pay',
    [
      'WECHAT_MERCHANT_ID=19…',
      'WECHAT_APP_ID=wx…',
      'WECHAT_APP_SECRET=…',
      'WECHAT_PRIVATE_KEY=apiclient_key.pem',
      'WECHAT_CERT=apiclient_cert.pem',
      'WECHAT_API_V3_KEY=…',
      'WECHAT_PUBLIC_KEY=pub_key.pem',
      'WECHAT_PUBLIC_KEY_ID=PUB_KEY_ID_…',
    ],
  ],
]);

/** @param {{ status: ProviderStatus }} props */
export function Provider({ status: { method, test_mode, bad_notice_at } }) {
  const [check, setCheck] = useState(/** @type {ProviderCheck | undefined} */ (undefined));
  const name = t(`method.${method}`);
  async function run() {
    setCheck(undefined);
    setCheck(await api.post('/admin/payment-providers/{method}/check', { method }));
  }
  return (
    <section class="stack tight" aria-label={name}>
      <div class="row spread">
        <div class="row">
          <strong>{name}</strong>
          <Badge tone={test_mode ? 'hot' : 'plain'}>
            {t(test_mode ? 'provider.test' : 'provider.live')}
          </Badge>
        </div>
        <Button action={run}>{t('provider.check')}</Button>
      </div>
      {test_mode && <Notice tone="hot">{t('provider.testText')}</Notice>}
      {bad_notice_at && (
        <Notice tone="hot">
          {t(method === 'stripe' ? 'provider.badEvent' : 'provider.badNotice', {
            time: dateTime(bad_notice_at),
          })}
        </Notice>
      )}
      <div role="status">
        {check && (
          <Notice tone={check.outcome.startsWith('works') ? 'good' : 'hot'}>
            <p>{t(`providerCheck.${check.outcome}`)}</p>
            {check.detail && <code>{check.detail}</code>}
          </Notice>
        )}
      </div>
    </section>
  );
}
