/** @import { View } from '#types' */
import { Refusal, refused } from '../lib/api.js';
import { Redirect, startRouter } from '../lib/router.js';
import { setSignedIn, shop, signedIn } from '../lib/session.js';
import { failure, loading, notFound } from '../ui/parts.js';
import { t } from './i18n.js';
import { drawSidebar } from './sidebar.js';
import { signInView } from './sign-in.js';

/** @type {Record<string, () => Promise<{ default: View }>>} */
const views = {
  '/admin': () => Promise.reject(new Redirect('/admin/sales')),
  '/admin/sales': () => import('./sales/list.js'),
  '/admin/sales/new': () => import('./sales/edit.js'),
  '/admin/sales/:id': () => import('./sales/sale.js'),
  '/admin/sales/:id/edit': () => import('./sales/edit.js'),
  '/admin/orders': () => import('./orders/list.js'),
  '/admin/orders/:id': () => import('./orders/order.js'),
  '/admin/products': () => import('./catalog/products.js'),
  '/admin/products/new': () => import('./catalog/product.js'),
  '/admin/products/:id': () => import('./catalog/product.js'),
  '/admin/home': () => import('./catalog/home.js'),
  '/admin/accounts': () => import('./access/accounts.js'),
  '/admin/accounts/:id': () => import('./access/account.js'),
  '/admin/tokens': () => import('./access/tokens.js'),
  '/admin/webhooks': () => import('./orders/webhooks.js'),
};

/** The API guards itself. This only spares a visitor forms that they could not send. @param {() => Promise<{ default: View }>} load */
const forAdmins = (load) => async () => {
  if (!(await signedIn())?.admin) throw new Refusal('forbidden');
  return load();
};

startRouter({
  routes: Object.fromEntries(Object.entries(views).map(([path, load]) => [path, forAdmins(load)])),
  missing: () => notFound('/admin'),
  owns: (path) => /^\/admin\b/.test(path),
  loading,
  failed(error) {
    if (refused(error, 'unauthenticated')) setSignedIn();
    return refused(error, 'unauthenticated', 'forbidden') ? signInView() : failure(error, '/admin');
  },
  async shown(heading) {
    drawSidebar();
    document.title = `${heading} · ${t('console.of', { shop: (await shop).name })}`;
  },
});
