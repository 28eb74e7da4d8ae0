import { t } from '../../lib/i18n.js';
import { Field } from '../../ui/form.jsx';

export const NicknameField = ({ nickname = '' }) => (
  <Field
    label={t('account.nickname')}
    name="nickname"
    defaultValue={nickname}
    required
    maxLength={100}
  />
);
