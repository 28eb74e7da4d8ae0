// Who is signed in. The session itself is a cookie that scripts cannot read, which all tabs share.

/** @import { Account, Shop, SignIn } from '#api' */
import { api, ignore, onUnauthenticated, persist } from './api.js';
import { embeddedShop, firstVisit } from './landing.js';
import { store } from './store.js';

/**
 * @typedef {object} Session
 * @property {boolean} known the server has said who this is
 * @property {Account} [account] it stays when the session ends, and so does the page that shows it
 * @property {boolean} [ended] the server no longer accepts the session
 * @property {boolean} [asking] the sign-in dialog is open
 */

export const session = store(/** @type {Session} */ ({ known: false }));

/** The zone in which the account is to be told times. */
export const deviceZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The shop's public settings, once they have come. */
export const knownShop = store(embeddedShop);

/** Reads the settings again, as after an edit. */
export async function reloadShop() {
  const settings = await api.get('/shop');
  shop = Promise.resolve(settings);
  knownShop.set(settings);
  return settings;
}

/** The same settings, for whoever must wait for them. @type {Promise<Shop>} */
export let shop = embeddedShop ? Promise.resolve(embeddedShop) : persist(reloadShop);

const readAccount = () => api.get('/me').catch(ignore('unauthenticated'));
const firstAnswer = firstVisit
  .then((visit) => (visit ? visit.account : persist(readAccount)))
  .then((account) => session.get().known || session.set({ known: true, account }));
const otherTabs = new BroadcastChannel('session');
let confirmedAt = 0;

export const signedIn = () => firstAnswer.then(() => session.get().account);

/** @param {Account} [account] */
function adopt(account) {
  const { ended } = session.get();
  confirmedAt = performance.now();
  session.set({ known: true, account });
  if (ended && account) dispatchEvent(new Event('session-renewed'));
}

/** Tells this tab and the others. @param {Account} [account] */
export function setSignedIn(account) {
  adopt(account);
  otherTabs.postMessage(account ?? null);
}

/** Gives up an ended session in this tab alone, since another may hold something typed. */
export const forgetSession = () => adopt();

/** Opens or closes the sign-in dialog of an ended session. */
export function askToSignIn(asking = true) {
  if (session.get().ended) session.set({ ...session.get(), asking });
}

/** @param {SignIn} credentials */
export async function signIn(credentials) {
  const { account } = await api.post('/sessions', {
    body: { ...credentials, channel: 'web', time_zone: deviceZone },
  });
  setSignedIn(account);
  return account;
}

export async function signOut() {
  await api.delete('/sessions/current').catch(ignore('unauthenticated'));
  setSignedIn();
}

onUnauthenticated((sentAt) => {
  const { account, ended } = session.get();
  // A request sent before the latest sign-in says nothing about the present session.
  if (account && !ended && sentAt >= confirmedAt)
    session.set({ known: true, account, ended: true });
});

otherTabs.onmessage = async (/** @type {MessageEvent<Account | null>} */ { data: account }) => {
  if (account?.id === (await signedIn())?.id) adopt(account ?? undefined);
  else location.reload();
};
