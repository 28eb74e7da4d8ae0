import { language, messages, translator } from '../lib/i18n.js';
import english from '../locales/en/admin.js';
import chinese from '../locales/zh-CN/admin.js';

const own = language === 'en' ? english : chinese;

/** The console's messages, and the storefront's. */
export const t = translator({ ...messages, ...own });
