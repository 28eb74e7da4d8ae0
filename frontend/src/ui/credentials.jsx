/** @import { Values } from './form.jsx' */
import { useState } from 'preact/hooks';
import { t } from '../lib/i18n.js';
import { session, shop } from '../lib/session.js';
import { CountrySelect } from './countries.jsx';
import { Field } from './form.jsx';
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
