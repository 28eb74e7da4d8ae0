import { api } from '../lib/api.js';
import { language } from '../lib/i18n.js';
import { signedIn } from '../lib/session.js';
import { storage } from '../lib/storage.js';
import { Icon } from './icons.jsx';
import { Button } from './parts.jsx';

const other = language === 'en' ? 'zh-CN' : 'en';

/** Switches the pages, and the messages that the account is sent. */
async function switchLanguage() {
  storage.set('language', other);
  try {
    if (await signedIn()) await api.patch('/me', { body: { language: other } });
  } finally {
    location.reload();
  }
}

/** It names the other language in that language, for someone who cannot read this one. */
export const LanguageButton = () => (
  <Button kind="bare" action={switchLanguage}>
    <Icon name="globe" />
    <span lang={other}>{other === 'en' ? 'English' : '中文'}</span>
  </Button>
);
