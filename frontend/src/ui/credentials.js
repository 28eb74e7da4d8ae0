import { t } from '../lib/i18n.js';
import { field } from './form.js';

export const loginField = () =>
  field(t('account.login'), 'login', {
    required: true,
    autocomplete: 'username',
    autocapitalize: 'none',
    spellcheck: false,
  });

export const passwordField = (name = 'password', label = t('account.password')) =>
  field(label, name, { type: 'password', required: true, autocomplete: 'current-password' });
