/** @import { Account } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api } from '../../lib/api.js';
import { dateTime, zonedTime } from '../../lib/format.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Form } from '../../ui/form.jsx';
import { Badge, Button, Card, Fact, Facts, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { Checkbox, changed, NumberField } from '../ui/fields.jsx';
import { applied, Page, Split } from '../ui/layout.jsx';
import { showSecret } from '../ui/secret.jsx';

/** @param {{ account: Account }} props */
export const AccountBadges = ({ account: { role, blocked, verified } }) => (
  <span class="badges">
    {role && <Badge tone="info">{t(`role.${role}`)}</Badge>}
    {blocked && <Badge tone="hot">{t('accounts.blocked')}</Badge>}
    <Badge tone={verified ? 'good' : 'plain'}>
      {t(verified ? 'account.verified' : 'accounts.unverified')}
    </Badge>
  </span>
);

/** @param {{ account: Account }} props */
function Actions({ account: { id, blocked, login } }) {
  const setBlocked = () =>
    applied(api.patch('/admin/accounts/{id}', { id, body: { blocked: !blocked } }));
  const block = () =>
    ask({
      title: t('accounts.blockTitle'),
      text: t('accounts.blockText'),
      confirm: t('accounts.block'),
      danger: true,
      action: setBlocked,
    });
  const remove = () =>
    ask({
      title: t('account.deleteTitle'),
      text: t('account.deleteText'),
      confirm: t('account.delete'),
      danger: true,
      action: () => api.delete('/admin/accounts/{id}', { id }).then(() => go('/admin/accounts')),
    });
  async function makeResetLink() {
    const { url, expires_at } = await api.post('/admin/accounts/{id}/reset-links', { id });
    showSecret({
      title: t('accounts.resetLink'),
      text: t('accounts.resetLinkText', { time: zonedTime(expires_at) }),
      label: t('accounts.link'),
      value: url,
    });
  }
  return (
    <>
      {login && <Button action={makeResetLink}>{t('accounts.resetLink')}</Button>}
      <Button action={blocked ? setBlocked : block}>
        {t(blocked ? 'accounts.unblock' : 'accounts.block')}
      </Button>
      <Button kind="danger" action={remove}>
        {t('account.delete')}
      </Button>
    </>
  );
}

/** @param {{ account: Account }} props */
function AccessCard({ account: { id, level, verified } }) {
  /** @param {Values} values */
  function save(values) {
    const wanted = { level: Number(values('level')), verified: !!values('verified') };
    const body = changed({ level, verified }, wanted);
    return applied(api.patch('/admin/accounts/{id}', { id, body }));
  }
  return (
    <Card title={t('terms.access')}>
      <Form action={save} submit={t('save')}>
        <NumberField label={t('account.level')} name="level" defaultValue={level} />
        <Checkbox
          label={t('account.verified')}
          name="verified"
          defaultChecked={verified}
          hint={t('accounts.verifiedHint')}
        />
      </Form>
    </Card>
  );
}

/** @type {View} */
export async function accountView({ id, signal }) {
  const account = await api.get('/admin/accounts/{id}', { id, signal });
  const { last_sign_in_at } = account;
  const mayManage = !account.admin || may('owner');
  return (
    <Page
      title={account.nickname || id}
      back={['/admin/accounts', t('nav.accounts')]}
      tag={<AccountBadges account={account} />}
      actions={mayManage && <Actions account={account} />}
    >
      <Split
        side={
          mayManage ? (
            <AccessCard account={account} />
          ) : (
            <Notice tone="info">{t('reason.administrator_account')}</Notice>
          )
        }
      >
        <Card title={t('account.profile')}>
          <Facts>
            <Fact name={t('orders.login')}>{account.login_display}</Fact>
            <Fact name={t('accounts.externalId')}>{account.external_id}</Fact>
            <Fact name={t('accounts.email')}>{account.email}</Fact>
            <Fact name={t('account.timeZone')}>{account.time_zone}</Fact>
            <Fact name={t('account.since')}>{dateTime(account.created_at)}</Fact>
            <Fact name={t('account.lastSignIn')}>
              {last_sign_in_at && dateTime(last_sign_in_at)}
            </Fact>
            <Fact name={t('account.signIns')}>{account.sign_in_count}</Fact>
            <Fact name={t('column.id')}>
              <code>{id}</code>
            </Fact>
          </Facts>
          <div>
            <a class="button" href={`/admin/orders?q=${id}`}>
              {t('nav.orders')}
            </a>
          </div>
        </Card>
      </Split>
    </Page>
  );
}
