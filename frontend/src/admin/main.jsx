/** @import { Scope } from '#api' */
/** @import { Routes, View } from '#types' */
import { api, Refusal, refused } from '../lib/api.js';
import { joined } from '../lib/bidi.js';
import { Redirect, startRouter } from '../lib/router.js';
import { forgetSession, signedIn } from '../lib/session.js';
import { showApp } from '../ui/app.jsx';
import { toast } from '../ui/messages.jsx';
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
import { importSalesView } from './imports/sales.jsx';
import { importShipmentsView } from './imports/shipments.jsx';
import { ordersView } from './orders/list.jsx';
import { orderView } from './orders/order.jsx';
import { packingSlipsView } from './orders/packing-slips.jsx';
import { webhooksView } from './orders/webhooks.jsx';
import { editSaleView } from './sales/edit.jsx';
import { invitationsView } from './sales/invitations.jsx';
import { salesView } from './sales/list.jsx';
import { saleView } from './sales/sale.jsx';
import { may, rereadAccount } from './scopes.js';
import { identityView } from './shop/identity.jsx';
import { legalPageView } from './shop/legal.jsx';
import { setupView } from './shop/setup.jsx';
import { welcomeView } from './shop/welcome.jsx';
import { Sidebar } from './sidebar.jsx';
import { SignIn } from './sign-in.jsx';
import { activityView } from './staff/activity.jsx';
import { staffView } from './staff/list.jsx';
import { SecondFactorRequired, securityView } from './staff/second-factor.jsx';

/** Each role opens on its own work, and a shop with no sale yet on what it has to set up. @type {View} */
async function startView({ signal }) {
  if (!may('sales')) throw new Redirect(`/admin/orders${may('orders') ? '' : '?status=paid'}`);
  const { items } = await api.get('/admin/sales', { query: { limit: 1 }, signal });
  throw new Redirect(items.length ? '/admin/sales' : '/admin/shop');
}

/** @param {Scope} scope @param {View} view @returns {View} */
const guarded = (scope, view) => async (route) => {
  if (!(await signedIn())?.admin) throw new Refusal('forbidden');
  try {
    if (!may(scope)) await rereadAccount();
    if (may(scope)) return await view(route);
  } catch (error) {
    // The owner may have changed the role since this tab was opened.
    if (!refused(error, 'forbidden')) throw error;
    if (!(await rereadAccount()).admin || may(scope)) throw error;
  }
  toast(t('console.notYourPage'));
  throw new Redirect('/admin');
};

/** @param {Scope} scope @param {Routes} views @returns {Routes} */
const needing = (scope, views) =>
  Object.fromEntries(Object.entries(views).map(([path, view]) => [path, guarded(scope, view)]));

/** @type {Routes} */
const routes = {
  '/admin/welcome': welcomeView,
  // Every role has this scope.
  ...needing('shipping', {
    '/admin': startView,
    '/admin/security': securityView,
    '/admin/orders': ordersView,
    '/admin/orders/packing-slips': packingSlipsView,
    '/admin/orders/:id': orderView,
    '/admin/imports/shipments': importShipmentsView,
  }),
  ...needing('sales', {
    '/admin/sales': salesView,
    '/admin/sales/new': editSaleView,
    '/admin/sales/:id': saleView,
    '/admin/sales/:id/edit': editSaleView,
    '/admin/sales/:id/invitations': invitationsView,
    '/admin/sales/:id/entrants': entrantsView,
    '/admin/sales/:id/groups': groupsView,
    '/admin/imports/sales': importSalesView,
  }),
  ...needing('catalog', {
    '/admin/shop': setupView,
    '/admin/shop/identity': identityView,
    '/admin/shop/pages/:id': legalPageView,
    '/admin/products': productsView,
    '/admin/products/new': productView,
    '/admin/products/:id': productView,
    '/admin/home': showcaseView,
  }),
  ...needing('accounts', { '/admin/accounts': accountsView, '/admin/accounts/:id': accountView }),
  ...needing('tokens', { '/admin/tokens': tokensView, '/admin/webhooks': webhooksView }),
  ...needing('owner', { '/admin/staff': staffView, '/admin/staff/activity': activityView }),
};

startRouter({
  routes,
  owns: (path) => /^\/admin\b/.test(path),
  missing: <Failure home="/admin" />,
  failed(error) {
    const reason = error instanceof Refusal && error.problem.reason;
    if (reason === 'second_factor_required') return <SecondFactorRequired />;
    if (refused(error, 'unauthenticated')) forgetSession();
    return refused(error, 'unauthenticated', 'forbidden') && reason !== 'missing_scope' ? (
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
