// What the member of staff who is signed in may do. The API guards itself, so this only spares
// them pages and buttons that would be refused.

/** @import { Scope } from '#api' */
import { api } from '../lib/api.js';
import { session, setSignedIn } from '../lib/session.js';

/** @param {Scope} scope */
export const may = (scope) => !!session.get().account?.scopes.includes(scope);

/** For when the account's role or second factor may have changed. */
export async function rereadAccount() {
  const account = await api.get('/me');
  setSignedIn(account);
  return account;
}
