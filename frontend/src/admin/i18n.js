import { addMessages } from '../lib/i18n.js';
import english from '../locales/en/admin.js';
import englishOrders from '../locales/en/admin-orders.js';
import englishSales from '../locales/en/admin-sales.js';
import englishStaff from '../locales/en/admin-staff.js';
import chinese from '../locales/zh-CN/admin.js';
import chineseOrders from '../locales/zh-CN/admin-orders.js';
import chineseSales from '../locales/zh-CN/admin-sales.js';
import chineseStaff from '../locales/zh-CN/admin-staff.js';

/** The console's messages, and the storefront's. */
export const t = addMessages({
  en: { ...english, ...englishOrders, ...englishSales, ...englishStaff },
  'zh-CN': { ...chinese, ...chineseOrders, ...chineseSales, ...chineseStaff },
});
