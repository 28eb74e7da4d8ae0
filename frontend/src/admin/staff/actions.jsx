// What the owner can do to a colleague.

/** @import { Account, Link, StaffRole } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { zonedTime } from '../../lib/format.js';
import { redraw } from '../../lib/router.js';
import { LoginField, readLogin } from '../../ui/credentials.jsx';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { t } from '../i18n.js';
import { applied } from '../ui/layout.jsx';
import { showSecret } from '../ui/secret.jsx';

/** @type {StaffRole[]} */
const ROLES = ['warehouse', 'support', 'manager', 'owner'];

/** @param {{ role?: StaffRole }} props */
function RoleField({ role }) {
  const [chosen, setChosen] = useState(role);
  return (
    <fieldset class="modes">
      <legend>{t('staff.role')}</legend>
      {ROLES.map((each) => (
        <label class={each === chosen ? 'chosen' : ''}>
          <input
            type="radio"
            name="role"
            value={each}
            checked={each === chosen}
            onChange={() => setChosen(each)}
            required
          />
          {t(`role.${each}`)}
          <small class="hint">{t(`roleHint.${each}`)}</small>
        </label>
      ))}
    </fieldset>
  );
}

/** @param {Values} values */
const readRole = (values) => /** @type {StaffRole} */ (values('role'));

/** @param {string} name @param {Link} link */
function showInvitation(name, { url, expires_at }) {
  // The page that sets the password then greets a newcomer.
  const link = new URL(url, location.href);
  link.searchParams.set('invited', '1');
  showSecret({
    title: t('staff.invitation', { name }),
    text: t('staff.invitationText', { time: zonedTime(expires_at) }),
    label: t('accounts.link'),
    value: link.href,
  });
}

export const invite = () =>
  ask({
    title: t('staff.invite'),
    text: t('staff.inviteText'),
    fields: (
      <>
        <Field
          label={t('column.name')}
          name="nickname"
          required
          maxLength={100}
          autocomplete="off"
        />
        <LoginField login="" />
        <RoleField />
      </>
    ),
    confirm: t('staff.makeLink'),
    async action(values) {
      const body = { ...readLogin(values), nickname: values('nickname'), role: readRole(values) };
      // After a lost answer the list shows the colleague, who can be given a new link.
      const { nickname, link } = await api.post('/admin/staff', { body }).finally(redraw);
      showInvitation(nickname, link);
    },
  });

/** @param {Account} colleague */
export const renewInvitation = async ({ id, nickname }) =>
  showInvitation(nickname, await api.post('/admin/accounts/{id}/reset-links', { id }));

/** @param {Account} colleague */
export const changeRole = ({ id, nickname: name, role }) =>
  ask({
    title: t('staff.roleTitle', { name }),
    text: t('staff.roleText'),
    fields: <RoleField role={role} />,
    confirm: t('save'),
    action: (values) =>
      applied(api.patch('/admin/staff/{id}', { id, body: { role: readRole(values) } })),
  });

/** @param {Account} colleague */
export const remove = ({ id, nickname: name }) =>
  ask({
    title: t('staff.removeTitle', { name }),
    text: t('staff.removeText'),
    confirm: t('remove'),
    danger: true,
    action: () => applied(api.delete('/admin/staff/{id}', { id })),
  });

/** @param {Account} colleague */
export const resetSecondFactor = ({ id, nickname: name }) =>
  ask({
    title: t('staff.resetTitle', { name }),
    text: t('staff.resetText'),
    confirm: t('staff.reset'),
    danger: true,
    action: () => applied(api.delete('/admin/staff/{id}/second-factor', { id })),
  });
