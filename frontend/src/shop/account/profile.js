/** @import { Account } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { go, redraw } from '../../lib/router.js';
import { setSignedIn, signOut } from '../../lib/session.js';
import { passwordField } from '../../ui/credentials.js';
import { ask } from '../../ui/dialog.js';
import { form, submit } from '../../ui/form.js';
import { icon } from '../../ui/icons.js';
import { badge, button, card, facts, toast } from '../../ui/parts.js';
import { pictureButton } from '../../ui/upload.js';
import { andBack } from '../parts.js';
import { newPasswordField, nicknameField } from './parts.js';

/** @param {Promise<unknown>} change */
async function save(change) {
  await change;
  toast(t('saved'));
  await redraw();
}

/** @param {Account} account */
const profile = (account) =>
  card(
    t('account.profile'),
    h(
      'div.row',
      pictureButton(t('account.changeAvatar'), (body) => save(api.put('/me/avatar', { body }))),
      account.avatar_url && button(t('remove'), () => save(api.delete('/me/avatar')), 'bare'),
    ),
    form(
      (values) => save(api.patch('/me', { body: { nickname: values('nickname') } })),
      nicknameField(account.nickname),
      h('div', submit(t('save'))),
    ),
  );

const password = () =>
  card(
    t('account.password'),
    form(
      async (values, element) => {
        const body = {
          current_password: values('current_password'),
          new_password: values('new_password'),
        };
        await api.put('/me/password', { body });
        element.reset();
        toast(t('account.passwordChanged'));
      },
      h(
        'div.columns',
        passwordField('current_password', t('account.currentPassword')),
        newPasswordField('new_password'),
      ),
      h('div', submit(t('account.changePassword'))),
    ),
  );

/** @param {Account} account */
const confirmDeletion = (account) =>
  ask(
    {
      title: t('account.deleteTitle'),
      text: t('account.deleteText'),
      confirm: t('account.delete'),
      danger: true,
    },
    async (values) => {
      await api.post('/me/deletion', { body: { password: values('password') || undefined } });
      setSignedIn();
      await go('/');
    },
    account.has_password && passwordField(),
  );

/** @type {View} */
export default async function view({ signal }) {
  const account = await api.get('/me', { signal });
  setSignedIn(account);
  const { avatar_url: src, last_sign_in_at } = account;
  const verification = account.verified
    ? badge('good', t('account.verified'))
    : h('a', { href: andBack('/verify') }, t('verify.title'));
  return h(
    'div.medium.stack',
    h(
      'div.item',
      src ? h('img.picture.avatar', { src, alt: '' }) : h('div.picture.avatar', icon('user')),
      h('div.stack', h('h1', account.nickname), h('p.quiet', account.login)),
    ),
    h(
      'div.card',
      facts([
        [t('account.verification'), verification],
        [t('account.level'), account.level],
        [t('account.since'), dateTime(account.created_at)],
        [t('account.lastSignIn'), last_sign_in_at && dateTime(last_sign_in_at)],
        [t('account.signIns'), account.sign_in_count],
      ]),
    ),
    profile(account),
    account.has_password && password(),
    h(
      'div.row',
      button(t('signOut'), () => signOut().then(() => go('/'))),
      account.admin && h('a.button', { href: '/admin' }, t('account.console')),
      button(t('account.delete'), () => confirmDeletion(account), 'bare.danger'),
    ),
  );
}
