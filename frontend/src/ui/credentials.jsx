/** @import { Values } from './form.jsx' */
import { useEffect, useState } from 'preact/hooks';
import { refused } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { session, shop } from '../lib/session.js';
import { CountrySelect } from './countries.jsx';
import { Fault, Field } from './form.jsx';
import { useLoaded } from './hooks.js';

/** Whether this could only be a phone number with no country code. @param {string} typed */
const needsCountry = (typed) => /^[^@+a-z]+$/i.test(typed.normalize('NFKC'));

/** What was last typed as a login. It follows its owner from one way in to another, until they are in. */
let draft = { login: '', country: '' };
session.subscribe(() => {
  draft = { login: '', country: '' };
});

/** An e-mail address or a mobile number, whose country is asked for once it is needed. @param {{ login?: string, label?: string }} props */
export function LoginField({ login, label = t('account.login') }) {
  const [first] = useState(login ?? draft.login);
  const [typed, setTyped] = useState(first);
  const settings = useLoaded(() => shop, []);
  return (
    <>
      <Field
        label={label}
        name="login"
        defaultValue={first}
        onInput={({ currentTarget: { value } }) => {
          draft.login = value;
          setTyped(value);
        }}
        required
        dir="ltr"
        autocomplete="username"
        autocapitalize="none"
        spellcheck={false}
      />
      {settings && needsCountry(typed) && (
        <CountrySelect
          label={t('account.phoneCountry')}
          name="phone_country"
          chosen={draft.country || settings.phone_region}
          onChoose={(code) => {
            draft.country = code;
          }}
          withCallingCodes
        />
      )}
    </>
  );
}

/** @param {Values} values of a form with a `LoginField` */
export const readLogin = (values) => ({
  login: values('login'),
  phone_country: values('phone_country') || undefined,
});

export const PasswordField = ({
  name = 'password',
  label = t('account.password'),
  autofocus = false,
}) => (
  <Field
    label={label}
    name={name}
    type="password"
    required
    autofocus={autofocus}
    autocomplete="current-password"
  />
);

export const NewPasswordField = ({ name = 'new_password', label = t('account.newPassword') }) => (
  <Field
    label={label}
    name={name}
    type="password"
    required
    minLength={8}
    autocomplete="new-password"
    hint={t('account.passwordHint')}
  />
);

/** The field that a form gains once the server has asked for a member of staff's second factor. */
export function useSecondFactor() {
  const [isAsked, setAsked] = useState(false);
  useEffect(() => {
    if (isAsked) document.getElementsByName('second_factor')[0]?.focus();
  }, [isAsked]);
  /** For `catch`. @param {unknown} error */
  function askIfNeeded(error) {
    if (refused(error, 'wrong_code') && isAsked) throw new Fault('second_factor', explain(error));
    if (!refused(error, 'second_factor_needed')) throw error;
    setAsked(true);
  }
  const field = isAsked && (
    <Field
      label={t('signIn.secondFactor')}
      name="second_factor"
      required
      autocomplete="one-time-code"
      autocapitalize="none"
      hint={t('error.second_factor_needed')}
    />
  );
  return { field, askIfNeeded };
}
