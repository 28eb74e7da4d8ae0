/** @import english from '../locales/en/admin.js' */
import { language, messages, translator } from '../lib/i18n.js';

/** @type {typeof english} */
const own = (await import(`../locales/${language}/admin.js`)).default;

/** The console's messages, and the storefront's. */
export const t = translator({ ...messages, ...own });
