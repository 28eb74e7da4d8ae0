/** @import { ApiToken, Scope } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { dateTime } from '../../lib/format.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.js';
import { Fault, field } from '../../ui/form.js';
import { badge, button, empty } from '../../ui/parts.js';
import { t } from '../i18n.js';
import { checkbox } from '../ui/fields.js';
import { applied, listing, page } from '../ui/layout.js';
import { showSecret } from '../ui/secret.js';

/** @type {Scope[]} */
const SCOPES = ['catalog', 'sales', 'orders', 'accounts', 'buyer_sessions', 'tokens', 'metrics'];

const create = () =>
  ask(
    { title: t('tokens.new'), confirm: t('tokens.create') },
    async (values) => {
      const scopes = SCOPES.filter((scope) => values(scope));
      if (!scopes.length) throw new Fault(SCOPES[0] ?? '', t('tokens.needsScope'));
      const { token = '' } = await api.post('/admin/tokens', {
        body: { name: values('name'), scopes },
      });
      await redraw();
      showSecret(t('tokens.made'), t('tokens.madeText'), t('tokens.token'), token);
    },
    field(t('column.name'), 'name', { required: true }, t('tokens.nameHint')),
    h(
      'fieldset.stack.tight',
      h('legend', t('tokens.scopes')),
      SCOPES.map((scope) => checkbox(t(`scope.${scope}`), scope, false)),
    ),
  );

/** @param {ApiToken} token */
const revoke = ({ id, name }) =>
  ask(
    {
      title: t('tokens.revokeTitle', { name }),
      text: t('tokens.revokeText'),
      confirm: t('tokens.revoke'),
      danger: true,
    },
    () => applied(api.delete('/admin/tokens/{id}', { id })),
  );

/** @type {View} */
export default async function view({ signal }) {
  return page(
    {
      title: t('nav.tokens'),
      note: t('tokens.text'),
      actions: [
        h('a.button', { href: '/docs' }, t('tokens.docs')),
        button(t('tokens.new'), create, 'primary'),
      ],
    },
    await listing(
      (cursor) => api.get('/admin/tokens', { query: { cursor }, signal }),
      [
        [t('column.name'), (token) => h('strong', token.name)],
        [
          t('tokens.scopes'),
          (token) =>
            h(
              'span.badges',
              token.scopes.map((scope) => badge('plain', scope)),
            ),
        ],
        [t('column.created'), (token) => dateTime(token.created_at)],
        [
          t('column.actions'),
          (token) =>
            token.revoked_at
              ? badge('hot', t('tokens.revoked'))
              : button(t('tokens.revoke'), () => revoke(token), 'danger'),
          'controls',
        ],
      ],
      empty('info', t('tokens.emptyTitle')),
    ),
  );
}
