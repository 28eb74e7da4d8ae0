import english from '../locales/en/shop.js';
import chinese from '../locales/zh-CN/shop.js';
import { storage } from './storage.js';

const wanted = [storage.get('language'), ...navigator.languages].find((tag) =>
  /^(en|zh)\b/.test(tag ?? ''),
);
export const language = wanted?.startsWith('zh') ? 'zh-CN' : 'en';
document.documentElement.lang = language;

/** Dates and numbers follow the visitor's region where it speaks the page's language. */
export const locale =
  (language === 'en' && navigator.languages.find((tag) => /^en-[A-Z]{2}$/.test(tag))) || language;

/**
 * A message has `{name}` placeholders, and may be "singular|plural", chosen by `count`.
 * @template {Record<string, string>} Catalogue
 * @param {Catalogue} catalogue
 */
export function translator(catalogue) {
  /** @param {keyof Catalogue & string} key @param {Record<string, string | number>} [values] */
  return (key, values = {}) => {
    // The server may be newer than this page, and name a status or a reason that it lacks.
    const forms = (catalogue[key] ?? key.slice(key.lastIndexOf('.') + 1)).split('|');
    const message = forms.at(values.count === 1 ? 0 : -1) ?? '';
    return message.replace(/{(\w+)}/g, (_, name) => values[name]?.toLocaleString(locale) ?? '');
  };
}

export const messages = language === 'en' ? english : chinese;

export const t = translator(messages);
