/** @import { Account, Shop } from '#api' */
import { useState } from 'preact/hooks';
import { now } from '../../lib/clock.js';
import { t } from '../../lib/i18n.js';
import { storage } from '../../lib/storage.js';
import { Field } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button } from '../../ui/parts.jsx';

/** @param {Account} account @param {Shop} shop */
export const canBeSentCodes = ({ login }, { code_logins }) =>
  !!login && code_logins.includes(login.includes('@') ? 'email' : 'phone');

/** @typedef {{ id: string, expires_at: string, login: string, phone_country?: string }} SentCode */

/** @param {string} key @returns {SentCode | undefined} */
function storedCode(key) {
  const sent = JSON.parse(storage.get(key) ?? 'null');
  if (sent && Date.parse(sent.expires_at) > now()) return sent;
  storage.set(key, null);
  return undefined;
}

/**
 * The code that is on its way. It is stored, since a phone often reloads the page while its owner
 * is reading the message.
 * @param {string} purpose @returns {[SentCode | undefined, (sent?: SentCode) => void]}
 */
export function useSentCode(purpose) {
  const key = `code:${purpose}`;
  const [sent, setSent] = useState(() => storedCode(key));
  return [
    sent,
    (next) => {
      storage.set(key, next ? JSON.stringify(next) : null);
      setSent(next);
    },
  ];
}

/** @param {{ sent: SentCode }} props */
export const CodeField = ({ sent: { login } }) => (
  <Field
    label={t('code.label')}
    name="code"
    required
    inputMode="numeric"
    autocomplete="one-time-code"
    hint={t('code.sent', { login })}
  />
);

/** @param {{ sent: SentCode, send: () => Promise<unknown> }} props */
export const SendAgain = ({ sent: { login }, send }) => (
  <Button kind="bare" action={() => send().then(() => toast(t('code.sent', { login })))}>
    {t('code.again')}
  </Button>
);
