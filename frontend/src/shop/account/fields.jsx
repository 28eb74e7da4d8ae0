import { t } from '../../lib/i18n.js';
import { Field } from '../../ui/form.jsx';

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

export const NicknameField = ({ nickname = '' }) => (
  <Field
    label={t('account.nickname')}
    name="nickname"
    defaultValue={nickname}
    required
    maxLength={100}
  />
);
