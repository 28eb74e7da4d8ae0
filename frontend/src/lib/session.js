/** @import { Account } from '#api' */
import { api, ignore, persist } from './api.js';
import { storage } from './storage.js';

/** The shop's public settings. */
export const shop = persist(() => api.get('/shop'));

let current = persist(() => api.get('/me').catch(ignore('unauthenticated')));

/** Whoever is signed in. The session itself is a cookie that scripts cannot read. */
export const signedIn = () => current;

/** @param {Account} [account] */
export function setSignedIn(account) {
  current = Promise.resolve(account);
  storage.set('account', account?.id ?? null);
  dispatchEvent(new Event('account'));
}

/** @param {string} login @param {string} password */
export async function signIn(login, password) {
  const { account } = await api.post('/sessions', { body: { login, password, channel: 'web' } });
  setSignedIn(account);
}

export async function signOut() {
  await api.delete('/sessions/current').catch(ignore('unauthenticated'));
  setSignedIn();
}

// Another tab has signed in or out, and this one shares its cookie.
addEventListener('storage', async ({ key, newValue }) => {
  if (key === 'account' && newValue !== ((await current)?.id ?? null)) location.reload();
});
