import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { language } from '../lib/i18n.js';
import { signedIn } from '../lib/session.js';
import { storage } from '../lib/storage.js';
import { icon } from './icons.js';
import { button } from './parts.js';

/** Switches the pages, and the messages that the account is sent. */
async function switchLanguage() {
  const other = language === 'en' ? 'zh-CN' : 'en';
  storage.set('language', other);
  try {
    if (await signedIn()) await api.patch('/me', { body: { language: other } });
  } finally {
    location.reload();
  }
}

/** It names the other language in that language, for someone who cannot read this one. */
export function languageButton() {
  const [lang, name] = language === 'en' ? ['zh-CN', '中文'] : ['en', 'English'];
  return button([icon('globe'), h('span', { lang }, name)], switchLanguage, 'bare');
}
