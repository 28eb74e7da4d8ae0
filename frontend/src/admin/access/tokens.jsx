/** @import { ApiToken, Scope } from '#api' */
/** @import { View } from '#types' */
import { api } from '../../lib/api.js';
import { dateTime } from '../../lib/format.js';
import { loadList } from '../../lib/pages.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Field } from '../../ui/form.jsx';
import { Badge, Button, Empty } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { may } from '../scopes.js';
import { Checkbox } from '../ui/fields.jsx';
import { applied, Page } from '../ui/layout.jsx';
import { Listing } from '../ui/lists.jsx';
import { showSecret } from '../ui/secret.jsx';

/** @type {Scope[]} */
const SCOPES = [
  'catalog',
  'sales',
  'orders',
  'shipping',
  'accounts',
  'buyer_sessions',
  'tokens',
  'metrics',
  'owner',
];

const create = () =>
  ask({
    title: t('tokens.new'),
    text: t('tokens.endsWithYou'),
    fields: (
      <>
        <Field label={t('column.name')} name="name" required hint={t('tokens.nameHint')} />
        <fieldset class="stack tight">
          <legend>{t('tokens.scopes')}</legend>
          {SCOPES.filter(may).map((scope) => (
            <Checkbox label={t(`scope.${scope}`)} name={scope} />
          ))}
        </fieldset>
      </>
    ),
    confirm: t('tokens.create'),
    async action(values) {
      const scopes = SCOPES.filter((scope) => values(scope));
      if (!scopes.length) throw new Fault('', t('tokens.needsScope'));
      const { token = '' } = await api.post('/admin/tokens', {
        body: { name: values('name'), scopes },
      });
      await redraw();
      showSecret({
        title: t('tokens.made'),
        text: t('tokens.madeText'),
        label: t('tokens.token'),
        value: token,
      });
    },
  });

/** @param {{ token: ApiToken }} props */
function Revoke({ token: { id, name, scopes, revoked_at } }) {
  if (revoked_at) return <Badge tone="hot">{t('tokens.revoked')}</Badge>;
  if (!scopes.every(may)) return null;
  const revoke = () =>
    ask({
      title: t('tokens.revokeTitle', { name }),
      text: t('tokens.revokeText'),
      confirm: t('tokens.revoke'),
      danger: true,
      action: () => applied(api.delete('/admin/tokens/{id}', { id })),
    });
  return (
    <Button kind="danger" action={revoke}>
      {t('tokens.revoke')}
    </Button>
  );
}

/** @type {View} */
export async function tokensView({ signal }) {
  const tokens = await loadList((cursor) =>
    api.get('/admin/tokens', { query: { cursor }, signal }),
  );
  const actions = (
    <>
      <a class="button" href="/docs">
        {t('tokens.docs')}
      </a>
      <Button kind="primary" action={create}>
        {t('tokens.new')}
      </Button>
    </>
  );
  return (
    <Page title={t('nav.tokens')} note={t('tokens.text')} actions={actions}>
      <Listing
        list={tokens}
        columns={[
          [t('column.name'), (it) => <strong>{it.name}</strong>],
          [
            t('tokens.scopes'),
            (it) => (
              <span class="badges">
                {it.scopes.map((scope) => (
                  <Badge tone="plain">{scope}</Badge>
                ))}
              </span>
            ),
          ],
          [
            t('tokens.madeBy'),
            (it) => (
              <bdi>{it.made_by_name ?? t(it.made_by ? 'activity.gone' : 'tokens.noMaker')}</bdi>
            ),
          ],
          [t('column.created'), (it) => dateTime(it.created_at)],
          [t('column.actions'), (it) => <Revoke token={it} />, 'controls'],
        ]}
        whenEmpty={<Empty icon="key" title={t('tokens.emptyTitle')} />}
      />
    </Page>
  );
}
