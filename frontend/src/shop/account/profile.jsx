/** @import { Account } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { go, redraw } from '../../lib/router.js';
import { setSignedIn, shop, signOut } from '../../lib/session.js';
import { canBeSentCodes } from '../../ui/codes.jsx';
import { NewPasswordField, PasswordField } from '../../ui/credentials.jsx';
import { ask } from '../../ui/dialog.jsx';
import { Field, Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Badge, Button, Card, Fact, Facts, Picture } from '../../ui/parts.jsx';
import { PictureButton } from '../../ui/upload.jsx';
import { useFreshSignIn } from './fresh-sign-in.jsx';
import { andBack } from './onward.js';

/** @param {Promise<unknown>} change */
async function save(change) {
  await change;
  toast(t('saved'));
  await redraw();
}

/** @param {{ account: Account }} props */
const ProfileCard = ({ account }) => (
  <Card title={t('account.profile')}>
    <div class="row">
      <PictureButton
        label={t('account.changeAvatar')}
        send={(body) => save(api.put('/me/avatar', { body }))}
      />
      {account.avatar_url && (
        <Button kind="bare" action={() => save(api.delete('/me/avatar'))}>
          {t('remove')}
        </Button>
      )}
    </div>
    <Form
      submit={t('save')}
      action={(values) => save(api.patch('/me', { body: { nickname: values('nickname') } }))}
    >
      <Field
        label={t('account.nickname')}
        name="nickname"
        defaultValue={account.nickname}
        required
        maxLength={100}
      />
    </Form>
  </Card>
);

/** @param {{ account: Account }} props */
function FirstPasswordCard({ account }) {
  const { freshly, dialog } = useFreshSignIn(account);
  /** @param {string} new_password */
  async function set(new_password) {
    await freshly(() => api.put('/me/password', { body: { new_password } }));
    toast(t('account.passwordSet'));
    await redraw();
  }
  return (
    <Card title={t('account.password')}>
      <p class="quiet">{t('account.noPassword')}</p>
      <Form submit={t('reset.submit')} action={(values) => set(values('new_password'))}>
        <NewPasswordField />
      </Form>
      {dialog}
    </Card>
  );
}

/** @param {{ canReset: boolean }} props */
const PasswordCard = ({ canReset }) => (
  <Card title={t('account.password')}>
    <Form
      submit={t('account.changePassword')}
      beside={
        canReset && (
          <a class="small quiet" href={andBack('/reset')}>
            {t('signIn.forgot')}
          </a>
        )
      }
      action={async (values, { element }) => {
        const body = {
          current_password: values('current_password'),
          new_password: values('new_password'),
        };
        await api.put('/me/password', { body });
        element.reset();
        toast(t('account.passwordChanged'));
      }}
    >
      <div class="columns">
        <PasswordField name="current_password" label={t('account.currentPassword')} />
        <NewPasswordField />
      </div>
    </Form>
  </Card>
);

/** @param {Account} account */
const confirmDeletion = (account) =>
  ask({
    title: t('account.deleteTitle'),
    text: t('account.deleteText'),
    fields: account.has_password && <PasswordField />,
    confirm: t('account.delete'),
    danger: true,
    async action(values) {
      await api.post('/me/deletion', { body: { password: values('password') || undefined } });
      setSignedIn();
      await go('/');
    },
  });

/** It is fetched first, so that a refusal is shown here and not saved as the file. */
async function downloadData() {
  const data = JSON.stringify(await api.get('/me/data'), null, 2);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([data], { type: 'application/json' }));
  link.download = 'my-data.json';
  link.click();
}

/** @type {View} */
export async function profileView({ signal }) {
  const [account, settings] = await Promise.all([api.get('/me', { signal }), shop]);
  setSignedIn(account);
  const { last_sign_in_at } = account;
  return (
    <div class="medium stack">
      <div class="item">
        <Picture src={account.avatar_url} kind="avatar" icon="user" />
        <div class="stack">
          <h1>
            <bdi>{account.nickname}</bdi>
          </h1>
          <p class="quiet">{account.login_display ?? account.email}</p>
          {account.login && settings.code_logins.length > 0 && (
            <a class="small" href="/account/login">
              {t('login.title')}
            </a>
          )}
        </div>
      </div>
      <div class="card">
        <Facts>
          <Fact name={t('account.verification')}>
            {account.verified ? (
              <Badge tone="good">{t('account.verified')}</Badge>
            ) : (
              <a href={andBack('/verify')}>{t('verify.title')}</a>
            )}
          </Fact>
          <Fact name={t('account.level')}>{account.level}</Fact>
          <Fact name={t('account.timeZone')}>{account.time_zone}</Fact>
          <Fact name={t('account.since')}>{dateTime(account.created_at)}</Fact>
          <Fact name={t('account.lastSignIn')}>{last_sign_in_at && dateTime(last_sign_in_at)}</Fact>
          <Fact name={t('account.signIns')}>{account.sign_in_count}</Fact>
        </Facts>
      </div>
      <ProfileCard account={account} />
      {account.has_password ? (
        <PasswordCard canReset={!account.admin && canBeSentCodes(account, settings)} />
      ) : (
        account.login && <FirstPasswordCard account={account} />
      )}
      <div class="row">
        <Button action={() => signOut().then(() => go('/'))}>{t('signOut')}</Button>
        {account.admin && (
          <a class="button" href="/admin">
            {t('account.console')}
          </a>
        )}
        <Button action={downloadData}>{t('account.download')}</Button>
        <Button kind="bare danger" action={() => confirmDeletion(account)}>
          {t('account.delete')}
        </Button>
      </div>
    </div>
  );
}
