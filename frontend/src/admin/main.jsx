/** @import { Routes, View } from '#types' */
import { api, Refusal, refused } from '../lib/api.js';
import { joined } from '../lib/bidi.js';
import { Redirect, startRouter } from '../lib/router.js';
import { forgetSession, signedIn } from '../lib/session.js';
import { showApp } from '../ui/app.jsx';
import { Failure } from '../ui/parts.jsx';
import { accountView } from './access/account.jsx';
import { accountsView } from './access/accounts.jsx';
import { tokensView } from './access/tokens.jsx';
import { showcaseView } from './catalog/home.jsx';
import { productView } from './catalog/product.jsx';
import { productsView } from './catalog/products.jsx';
import { groupsView } from './entrants/groups.jsx';
import { entrantsView } from './entrants/list.jsx';
import { t } from './i18n.js';
import { ordersView } from './orders/list.jsx';
import { orderView } from './orders/order.jsx';
import { webhooksView } from './orders/webhooks.jsx';
import { editSaleView } from './sales/edit.jsx';
import { invitationsView } from './sales/invitations.jsx';
import { salesView } from './sales/list.jsx';
import { saleView } from './sales/sale.jsx';
import { identityView } from './shop/identity.jsx';
import { legalPageView } from './shop/legal.jsx';
import { setupView } from './shop/setup.jsx';
import { welcomeView } from './shop/welcome.jsx';
import { Sidebar } from './sidebar.jsx';
import { SignIn } from './sign-in.jsx';

/** A shop that has no sale yet opens on what it has to set up. @type {View} */
async function startView({ signal }) {
  const { items } = await api.get('/admin/sales', { query: { limit: 1 }, signal });
  throw new Redirect(items.length ? '/admin/sales' : '/admin/shop');
}

/** @type {Routes} */
const views = {
  '/admin': startView,
  '/admin/shop': setupView,
  '/admin/shop/identity': identityView,
  '/admin/shop/pages/:id': legalPageView,
  '/admin/sales': salesView,
  '/admin/sales/new': editSaleView,
  '/admin/sales/:id': saleView,
  '/admin/sales/:id/edit': editSaleView,
  '/admin/sales/:id/invitations': invitationsView,
  '/admin/sales/:id/entrants': entrantsView,
  '/admin/sales/:id/groups': groupsView,
  '/admin/orders': ordersView,
  '/admin/orders/:id': orderView,
  '/admin/products': productsView,
  '/admin/products/new': productView,
  '/admin/products/:id': productView,
  '/admin/home': showcaseView,
  '/admin/accounts': accountsView,
  '/admin/accounts/:id': accountView,
  '/admin/tokens': tokensView,
  '/admin/webhooks': webhooksView,
};

/** The API guards itself. This only spares a visitor forms that they could not send. @param {View} view @returns {View} */
const forAdmins = (view) => async (route) => {
  if (!(await signedIn())?.admin) throw new Refusal('forbidden');
  return view(route);
};

startRouter({
  routes: {
    '/admin/welcome': welcomeView,
    ...Object.fromEntries(Object.entries(views).map(([path, view]) => [path, forAdmins(view)])),
  },
  owns: (path) => /^\/admin\b/.test(path),
  missing: <Failure home="/admin" />,
  failed(error) {
    if (refused(error, 'unauthenticated')) forgetSession();
    return refused(error, 'unauthenticated', 'forbidden') ? (
      <SignIn />
    ) : (
      <Failure error={error} home="/admin" />
    );
  },
});

showApp({
  header: <Sidebar />,
  title: (heading, shop) => joined([heading, t('console.of', { shop })]),
});
