import { addMessages } from '../lib/i18n.js';
import english from '../locales/en/admin.js';
import englishSales from '../locales/en/admin-sales.js';
import chinese from '../locales/zh-CN/admin.js';
import chineseSales from '../locales/zh-CN/admin-sales.js';

/** The console's messages, and the storefront's. */
export const t = addMessages({
  en: { ...english, ...englishSales },
  'zh-CN': { ...chinese, ...chineseSales },
});
