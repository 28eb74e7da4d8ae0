import { addMessages } from '../lib/i18n.js';
import english from '../locales/en/admin.js';
import englishOrders from '../locales/en/admin-orders.js';
import englishPayments from '../locales/en/admin-payments.js';
import englishSales from '../locales/en/admin-sales.js';
import englishStaff from '../locales/en/admin-staff.js';
import chinese from '../locales/zh-CN/admin.js';
import chineseOrders from '../locales/zh-CN/admin-orders.js';
import chinesePayments from '../locales/zh-CN/admin-payments.js';
import chineseSales from '../locales/zh-CN/admin-sales.js';
import chineseStaff from '../locales/zh-CN/admin-staff.js';

/** The console's messages, and the storefront's. */
export const t = addMessages({
  en: { ...english, ...englishOrders, ...englishPayments, ...englishSales, ...englishStaff },
  'zh-CN': { ...chinese, ...chineseOrders, ...chinesePayments, ...chineseSales, ...chineseStaff },
});
