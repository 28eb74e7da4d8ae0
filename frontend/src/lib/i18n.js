import english from '../locales/en/shop.js';
import chinese from '../locales/zh-CN/shop.js';
import { isolate } from './bidi.js';
import { storage } from './storage.js';

const wanted = [storage.get('language'), ...navigator.languages].find((tag) =>
  /^(en|zh)\b/.test(tag ?? ''),
);
/** @type {'en' | 'zh-CN'} */
export const language = wanted?.startsWith('zh') ? 'zh-CN' : 'en';
document.documentElement.lang = language;

/** Dates and numbers follow the visitor's region where it speaks the page's language. */
export const locale =
  (language === 'en' && navigator.languages.find((tag) => /^en-[A-Z]{2}$/.test(tag))) || language;

/** @typedef {Record<string, string | number>} Placeholders */

/** @type {Record<string, string>} */
const messages = {};

/**
 * A message has `{name}` placeholders, and may be "singular|plural", chosen by `count`.
 * @param {string} key @param {Placeholders} [values]
 */
export function translate(key, values = {}) {
  const form = messages[key]?.split('|').at(values.count === 1 ? 0 : -1);
  return form?.replace(/{(\w+)}/g, (_, name) =>
    isolate(values[name]?.toLocaleString(locale) ?? ''),
  );
}

/**
 * Adds a catalogue, and gives a `translate` whose keys the compiler checks.
 * @template {Record<string, string>} Catalogue
 * @param {Record<typeof language, Catalogue>} catalogues
 * @returns {(key: keyof (Catalogue & typeof english) & string, values?: Placeholders) => string}
 */
export function addMessages(catalogues) {
  Object.assign(messages, catalogues[language]);
  // The server may be newer than this page, and name a status that it lacks.
  return (key, values) => translate(key, values) ?? key.slice(key.lastIndexOf('.') + 1);
}

export const t = addMessages({ en: english, 'zh-CN': chinese });
