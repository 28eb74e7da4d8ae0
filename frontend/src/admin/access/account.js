/** @import { Account } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime, zonedTime } from '../../lib/format.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.js';
import { form, submit } from '../../ui/form.js';
import { badge, button, card, facts } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { changed, checkbox, numberField } from '../ui/fields.js';
import { applied, page, split } from '../ui/layout.js';
import { showSecret } from '../ui/secret.js';

/** @param {Account} account */
export const accountBadges = ({ admin, blocked, verified }) =>
  h(
    'span.badges',
    admin && badge('info', t('accounts.admin')),
    blocked && badge('hot', t('accounts.blocked')),
    verified ? badge('good', t('account.verified')) : badge('plain', t('accounts.unverified')),
  );

/** @param {Account} account */
function actions({ id, blocked, login }) {
  const setBlocked = () =>
    applied(api.patch('/admin/accounts/{id}', { id, body: { blocked: !blocked } }));
  const block = () =>
    ask(
      {
        title: t('accounts.blockTitle'),
        text: t('accounts.blockText'),
        confirm: t('accounts.block'),
        danger: true,
      },
      setBlocked,
    );
  const remove = () =>
    ask(
      {
        title: t('account.deleteTitle'),
        text: t('account.deleteText'),
        confirm: t('account.delete'),
        danger: true,
      },
      async () => {
        await api.delete('/admin/accounts/{id}', { id });
        await go('/admin/accounts');
      },
    );
  async function makeResetLink() {
    const { url, expires_at } = await api.post('/admin/accounts/{id}/reset-links', { id });
    showSecret(
      t('accounts.resetLink'),
      t('accounts.resetLinkText', { time: zonedTime(expires_at) }),
      t('accounts.link'),
      url,
    );
  }
  return [
    login && button(t('accounts.resetLink'), makeResetLink),
    blocked ? button(t('accounts.unblock'), setBlocked) : button(t('accounts.block'), block),
    button(t('account.delete'), remove, 'danger'),
  ];
}

/** @type {View} */
export default async function view({ id, signal }) {
  const account = await api.get('/admin/accounts/{id}', { id, signal });
  const { level, verified, last_sign_in_at } = account;
  return page(
    {
      title: account.nickname || id,
      back: ['/admin/accounts', t('nav.accounts')],
      tag: accountBadges(account),
      actions: actions(account),
    },
    split(
      card(
        t('account.profile'),
        facts([
          [t('orders.login'), account.login],
          [t('accounts.externalId'), account.external_id],
          [t('account.since'), dateTime(account.created_at)],
          [t('account.lastSignIn'), last_sign_in_at && dateTime(last_sign_in_at)],
          [t('account.signIns'), account.sign_in_count],
          [t('column.id'), h('code', id)],
        ]),
        h('div', h('a.button', { href: `/admin/orders?q=${id}` }, t('nav.orders'))),
      ),
      card(
        t('terms.access'),
        form(
          (values) => {
            const wanted = { level: Number(values('level')), verified: !!values('verified') };
            return applied(
              api.patch('/admin/accounts/{id}', { id, body: changed({ level, verified }, wanted) }),
            );
          },
          numberField(t('account.level'), 'level', level),
          checkbox(t('account.verified'), 'verified', verified, t('accounts.verifiedHint')),
          h('div', submit(t('save'))),
        ),
      ),
    ),
  );
}
