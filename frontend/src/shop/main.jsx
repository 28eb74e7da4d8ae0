import { refused } from '../lib/api.js';
import { joined } from '../lib/bidi.js';
import { Redirect, startRouter } from '../lib/router.js';
import { forgetSession, shop } from '../lib/session.js';
import { showApp } from '../ui/app.jsx';
import { wearColors } from '../ui/brand.jsx';
import { Failure } from '../ui/parts.jsx';
import { changeLoginView } from './account/change-login.jsx';
import { handoffView } from './account/handoff.jsx';
import { andBack } from './account/onward.js';
import { profileView } from './account/profile.jsx';
import { registerView } from './account/register.jsx';
import { resetView } from './account/reset.jsx';
import { signInView } from './account/sign-in.jsx';
import { unsubscribeView } from './account/unsubscribe.jsx';
import { verifyView } from './account/verify.jsx';
import { followDeviceZone } from './account/zone.js';
import { Footer } from './footer.jsx';
import { Header } from './header.jsx';
import { homeView } from './home/page.jsx';
import { legalView } from './legal.jsx';
import { demoPayView } from './orders/demo-pay.jsx';
import { ordersView } from './orders/list.jsx';
import { orderView } from './orders/order.jsx';
import { saleView } from './sale/page.jsx';

startRouter({
  routes: {
    '/': homeView,
    '/sales/:id': saleView,
    '/orders': ordersView,
    '/orders/:id': orderView,
    '/orders/:id/demo-pay': demoPayView,
    '/sign-in': signInView,
    '/register': registerView,
    '/verify': verifyView,
    '/reset': resetView,
    '/handoff': handoffView,
    '/unsubscribe': unsubscribeView,
    '/account': profileView,
    '/account/login': changeLoginView,
    '/pages/:id': legalView,
  },
  owns: (path) => !/^\/(admin|docs)\b/.test(path),
  missing: <Failure home="/" />,
  failed(error) {
    if (!refused(error, 'unauthenticated')) return <Failure error={error} home="/" />;
    forgetSession();
    throw new Redirect(andBack('/sign-in'));
  },
});

shop.then(wearColors);

showApp({
  header: <Header />,
  footer: <Footer />,
  title: (heading, name) => joined([heading !== name && heading, name]),
});

followDeviceZone();
