import { addMessages } from '../lib/i18n.js';
import english from '../locales/en/admin.js';
import chinese from '../locales/zh-CN/admin.js';

/** The console's messages, and the storefront's. */
export const t = addMessages({ en: english, 'zh-CN': chinese });
