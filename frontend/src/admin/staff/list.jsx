/** @import { Account } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { session } from '../../lib/session.js';
import { ask } from '../../ui/dialog.jsx';
import { Badge, Button, Card } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { applied, Page, Subject } from '../ui/layout.jsx';
import { Table } from '../ui/lists.jsx';
import { changeRole, invite, remove, renewInvitation, resetSecondFactor } from './actions.jsx';

/** @param {Account} colleague */
const isMe = ({ id }) => id === session.get().account?.id;

/** @param {{ colleague: Account }} props */
const Controls = ({ colleague }) => (
  <div class="buttons">
    {!colleague.has_password && (
      <Button action={() => renewInvitation(colleague)}>{t('staff.newLink')}</Button>
    )}
    {colleague.has_second_factor && !isMe(colleague) && (
      <Button action={() => resetSecondFactor(colleague)}>{t('staff.reset')}</Button>
    )}
    <Button action={() => changeRole(colleague)}>{t('staff.changeRole')}</Button>
    {!isMe(colleague) && (
      <Button kind="danger" action={() => remove(colleague)}>
        {t('remove')}
      </Button>
    )}
  </div>
);

/** @param {{ isRequired: boolean, staff: Account[] }} props */
function Policy({ isRequired, staff }) {
  const toggle = () =>
    applied(api.put('/admin/staff-policy', { body: { require_second_factor: !isRequired } }));
  const askFirst = () =>
    ask({
      title: t('staff.requireTitle'),
      text: t('staff.requireText'),
      confirm: t('staff.require'),
      action: toggle,
    });
  return (
    <Card title={t('nav.security')}>
      <p>{t(isRequired ? 'staff.required' : 'staff.notRequired')}</p>
      {isRequired || staff.find(isMe)?.has_second_factor ? (
        <div>
          <Button action={isRequired ? toggle : askFirst}>
            {t(isRequired ? 'staff.stopRequiring' : 'staff.require')}
          </Button>
        </div>
      ) : (
        <a href="/admin/security">{t('staff.ownFirst')}</a>
      )}
    </Card>
  );
}

/** @type {View} */
export async function staffView({ signal }) {
  const [{ items }, policy] = await Promise.all([
    api.get('/admin/staff', { signal }),
    api.get('/admin/staff-policy', { signal }),
  ]);
  const actions = (
    <>
      <a class="button" href="/admin/staff/activity">
        {t('activity.title')}
      </a>
      <Button kind="primary" action={invite}>
        {t('staff.invite')}
      </Button>
    </>
  );
  return (
    <Page title={t('nav.staff')} actions={actions}>
      <div class="card flush long-names">
        <Table
          rows={items}
          columns={[
            [
              t('column.name'),
              (it) => (
                <Subject
                  href={`/admin/accounts/${it.id}`}
                  name={it.nickname || it.id}
                  note={it.login_display}
                />
              ),
            ],
            [
              t('staff.role'),
              (it) => (
                <span class="badges">
                  {it.role && <Badge tone="info">{t(`role.${it.role}`)}</Badge>}
                  {!it.has_password && <Badge tone="warn">{t('staff.invited')}</Badge>}
                  {it.blocked && <Badge tone="hot">{t('accounts.blocked')}</Badge>}
                </span>
              ),
            ],
            [t('nav.security'), (it) => t(it.has_second_factor ? 'factor.on' : 'factor.off')],
            [t('account.lastSignIn'), (it) => it.last_sign_in_at && dateTime(it.last_sign_in_at)],
            [t('column.actions'), (it) => <Controls colleague={it} />, 'controls'],
          ]}
        />
      </div>
      <Policy isRequired={policy.require_second_factor} staff={items} />
    </Page>
  );
}
