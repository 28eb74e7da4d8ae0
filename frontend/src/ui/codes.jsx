// Proving a login: asking for a code, and then typing it.

/** @import { Account, SentCode, Shop } from '#api' */
/** @import { Child } from '#types' */
/** @import { Values } from './form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../lib/api.js';
import { now } from '../lib/clock.js';
import { language, t } from '../lib/i18n.js';
import { knownShop, session } from '../lib/session.js';
import { storage } from '../lib/storage.js';
import { LoginField, readLogin } from './credentials.jsx';
import { Fault, Field, Form } from './form.jsx';
import { toast } from './messages.jsx';
import { Button } from './parts.jsx';

/** @typedef {{ login: string, phone_country?: string }} Recipient */
/** @typedef {{ code_id: string, code: string }} Proof */
/** @typedef {SentCode & { to: Recipient }} Sent */
/** It gives nothing if it has dealt with a refusal itself. @typedef {(to: Recipient) => Promise<SentCode | undefined>} Send */

/** @param {Account} account @param {Shop} shop */
export const canBeSentCodes = ({ login }, { code_logins }) =>
  !!login && code_logins.includes(login.includes('@') ? 'email' : 'phone');

/** @param {Recipient} to */
export const sendCode = (to) => api.post('/codes', { body: { ...to, language } });

/** @param {string} key @returns {Sent | undefined} */
function storedCode(key) {
  const sent = JSON.parse(storage.get(key) ?? 'null');
  if (sent?.to && Date.parse(sent.expires_at) > now()) return sent;
  storage.set(key, null);
  return undefined;
}

/**
 * The code that is on its way. It is stored, since a phone often reloads the page while its owner
 * is reading the message.
 * @param {string} purpose @param {string} [login] the only one whose code will do
 * @returns {[Sent | undefined, (sent?: Sent) => void]}
 */
function useSentCode(purpose, login) {
  const key = `code:${purpose}`;
  const [sent, setSent] = useState(() => storedCode(key));
  return [
    !login || sent?.to.login === login ? sent : undefined,
    (next) => {
      storage.set(key, next ? JSON.stringify(next) : null);
      setSent(next);
    },
  ];
}

/** With registration closed, a login that has no account is sent nothing, and the server does not say so. @param {Sent} sent */
function sentText({ to: { login }, digits }) {
  const isSure = knownShop.get()?.registration === 'open' || session.get().account?.login;
  return t(isSure ? 'code.sent' : 'code.sentIfKnown', { login, digits });
}

/**
 * @param {object} props
 * @param {string} props.purpose a code is kept for each
 * @param {string} [props.login] it is asked for unless given
 * @param {string} [props.loginLabel]
 * @param {Send} [props.send]
 * @param {(proof: Proof, values: Values) => Promise<unknown>} props.prove
 * @param {string} props.submit the label of the button that runs `prove`
 * @param {Child} [props.children] more fields, beside the code
 */
export function CodeSteps({
  purpose,
  login,
  loginLabel,
  send = sendCode,
  prove,
  submit,
  children,
}) {
  const [sent, setSent] = useSentCode(purpose, login);
  /** @param {Recipient} to */
  async function request(to) {
    const code = await send(to);
    setSent(code && { ...code, to });
  }
  if (!sent) {
    return (
      <Form
        action={(values) => request(login ? { login } : readLogin(values))}
        submit={t('code.send')}
        kind="primary large"
      >
        {!login && <LoginField label={loginLabel} />}
      </Form>
    );
  }

  const { id, digits, to } = sent;
  /** @param {Values} values */
  async function answer(values) {
    const code = values('code');
    // A code that is too short uses up no try. The field has no `maxlength`, which would cut
    // short one that is pasted with spaces.
    if (code.replace(/[\s-]/g, '').length < digits)
      throw new Fault('code', t('code.length', { digits }));
    await prove({ code_id: id, code }, values);
    setSent();
  }
  return (
    <div class="stack tight">
      <Form action={answer} submit={submit} kind="primary large" focused>
        <Field
          key={id}
          label={t('code.label')}
          name="code"
          class="code"
          required
          inputMode="numeric"
          autocomplete="one-time-code"
          hint={sentText(sent)}
        />
        {children}
      </Form>
      <Button kind="bare" action={() => request(to).then(() => toast(t('code.useNewest')))}>
        {t('code.again')}
      </Button>
      {!login && (
        <Button kind="bare" action={() => setSent()}>
          {t('code.otherLogin')}
        </Button>
      )}
    </div>
  );
}
