/** @import { Account, Sale } from '#api' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { shop } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';
import { icon } from '../../ui/icons.js';
import { button, toast } from '../../ui/parts.js';
import { canBeSentCodes } from '../account/codes.js';
import { andBack } from '../parts.js';

/** The switch for a reminder, where one could be delivered. @param {Sale} sale @param {Account} [account] */
export async function reminder({ id }, account) {
  if (!account || !canBeSentCodes(account, await shop)) return false;
  // Whether one was asked for is not read from the server, since that would cost a query per visit.
  const key = `reminder:${account.id}:${id}`;
  const label = h('span');
  const show = () => {
    label.textContent = t(storage.get(key) ? 'reminder.cancel' : 'reminder.ask');
  };
  async function toggle() {
    if (!account?.verified) return go(andBack('/verify'));
    const wanted = !storage.get(key);
    const path = '/sales/{id}/reminder';
    await (wanted ? api.put(path, { id }) : api.delete(path, { id }));
    storage.set(key, wanted ? 'yes' : null);
    show();
    toast(t(wanted ? 'reminder.set' : 'reminder.unset'));
  }
  show();
  return h('div.stack', button([icon('bell'), label], toggle));
}
