// One's own second factor.

/** @import { SecondFactorSetup } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api, refused } from '../../lib/api.js';
import { explain } from '../../lib/explain.js';
import { redraw } from '../../lib/router.js';
import { PasswordField } from '../../ui/credentials.jsx';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field, Form } from '../../ui/form.jsx';
import { Badge, Button, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { rereadAccount } from '../scopes.js';
import { applied, Page } from '../ui/layout.jsx';
import { CopyButton } from '../ui/secret.jsx';

/** For `catch`: puts a wrong password or code under its field. @param {unknown} error @returns {never} */
function underField(error) {
  if (refused(error, 'wrong_password')) throw new Fault('password', explain(error));
  throw refused(error, 'wrong_code') ? new Fault('code', explain(error)) : error;
}

/** @param {{ codes: string[] }} props */
const RecoveryCodes = ({ codes }) => (
  <>
    <Notice tone="good">{t('factor.added')}</Notice>
    <h2>{t('factor.recoveryCodes')}</h2>
    <p>{t('factor.recoveryText')}</p>
    <ul class="columns close">
      {codes.map((code) => (
        <li>
          <code>{code}</code>
        </li>
      ))}
    </ul>
    <div class="row">
      <CopyButton text={codes.join('\n')} />
      <a
        class="button"
        href={`data:text/plain,${encodeURIComponent(codes.join('\r\n'))}`}
        download="recovery-codes.txt"
      >
        {t('factor.download')}
      </a>
      <Button kind="primary" action={redraw}>
        {t('factor.kept')}
      </Button>
    </div>
  </>
);

function AddSecondFactor() {
  const [setup, setSetup] = useState(/** @type {SecondFactorSetup | undefined} */ (undefined));
  const [codes, setCodes] = useState(/** @type {string[] | undefined} */ (undefined));
  /** @param {Values} values */
  async function begin(values) {
    const body = { password: values('password') };
    setSetup(await api.post('/me/second-factor', { body }).catch(underField));
  }
  /** @param {Values} values */
  async function confirm(values) {
    const body = { code: values('code') };
    const added = await api.post('/me/second-factor/confirmation', { body }).catch(underField);
    setCodes(added.recovery_codes);
  }
  if (codes) return <RecoveryCodes codes={codes} />;
  if (!setup) {
    return (
      <Form key="password" action={begin} submit={t('factor.add')}>
        <p>{t('factor.text')}</p>
        <PasswordField />
      </Form>
    );
  }
  return (
    <Form key="code" action={confirm} submit={t('factor.confirm')}>
      <p>{t('factor.scan')}</p>
      <img class="qr-code" src={setup.qr_code} alt={t('factor.qrCode')} />
      <p class="hint">
        {t('factor.orType')} <code>{setup.secret.match(/.{1,4}/g)?.join(' ')}</code>
      </p>
      <a class="small" href={setup.url}>
        {t('factor.openApp')}
      </a>
      <Field
        label={t('signIn.secondFactor')}
        name="code"
        class="code"
        required
        inputMode="numeric"
        autocomplete="one-time-code"
        hint={t('factor.confirmHint')}
      />
    </Form>
  );
}

const remove = () =>
  ask({
    title: t('factor.removeTitle'),
    text: t('factor.removeText'),
    fields: (
      <Field
        label={t('signIn.secondFactor')}
        name="code"
        required
        autocomplete="one-time-code"
        hint={t('error.second_factor_needed')}
      />
    ),
    confirm: t('remove'),
    danger: true,
    action: (values) =>
      applied(
        api.post('/me/second-factor/removal', { body: { code: values('code') } }).catch(underField),
      ),
  });

/** It stands in for whichever view was asked for, which follows once the account has one. */
export const SecondFactorRequired = () => (
  <Page title={t('factor.requiredTitle')} note={t('factor.requiredText')}>
    <section class="card stack slim">
      <AddSecondFactor />
    </section>
  </Page>
);

/** @type {View} */
export async function securityView() {
  const { has_second_factor: has, login_display } = await rereadAccount();
  return (
    <Page
      title={t('nav.security')}
      tag={has && <Badge tone="good">{t('factor.on')}</Badge>}
      note={login_display}
    >
      <section class="card stack slim">
        {has ? (
          <>
            <p>{t('factor.inUse')}</p>
            <div>
              <Button kind="danger" action={remove}>
                {t('factor.remove')}
              </Button>
            </div>
          </>
        ) : (
          <AddSecondFactor />
        )}
      </section>
    </Page>
  );
}
