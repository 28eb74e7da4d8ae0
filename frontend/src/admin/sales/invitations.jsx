// A sale's invitation codes: making, pasting, handing out and removing them.

/** @import { Invitation, NewInvitations, Sale } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api, ignore, Refusal } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { explainField } from '../../lib/explain.js';
import { number } from '../../lib/format.js';
import { loadAll, loadList, MAX_PAGE } from '../../lib/pages.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault, Select, TextArea } from '../../ui/form.jsx';
import { useLoaded } from '../../ui/hooks.js';
import { toast } from '../../ui/messages.jsx';
import { Button, Empty, Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { NumberField } from '../ui/fields.jsx';
import { applied, Page } from '../ui/layout.jsx';
import { Listing } from '../ui/lists.jsx';
import { CopyButton } from '../ui/secret.jsx';

const MAX_CODES_AT_ONCE = 10_000;
const PATH = '/admin/sales/{id}/invitations';

/** @param {{ invitations: Invitation[], origin: string }} props */
function Handout({ invitations, origin }) {
  const [form, setForm] = useState('links');
  const lines = invitations
    .map(({ code, path }) => (form === 'links' ? origin + path : code))
    .join('\n');
  return (
    <>
      <Select
        label={t('invitations.as')}
        name="form"
        options={[
          ['links', t('invitations.links')],
          ['codes', t('invitations.codes')],
        ]}
        value={form}
        onChange={(event) => setForm(event.currentTarget.value)}
      />
      <TextArea
        label={t('invitations.lines')}
        name="lines"
        value={lines}
        rows={Math.min(8, invitations.length + 2)}
        readOnly
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton key={form} text={lines} />
    </>
  );
}

/** @param {string} title @param {Invitation[]} invitations @param {string} origin */
const handOut = (title, invitations, origin) =>
  ask({
    title,
    fields: <Handout invitations={invitations} origin={origin} />,
    confirm: t('done'),
    dismiss: false,
  });

const KindField = () => (
  <Select
    label={t('invitations.kind')}
    name="kind"
    options={[
      ['single', t('invitations.singleUse')],
      ['shared', t('invitations.shared')],
    ]}
    hint={t('invitations.kindHint')}
  />
);

/** The server ignores punctuation within a code, so a list that has commas must be split here. @param {string} text */
const splitCodes = (text) =>
  text
    .split(/[\n\t,;，；、]/)
    .map((code) => code.trim())
    .filter(Boolean);

/** @param {{ sale: Sale, origin: string }} props */
function AddButtons({ sale: { id }, origin }) {
  /** @param {Values} values @param {Omit<NewInvitations, 'single_use'>} wanted */
  async function add(values, wanted) {
    const body = { ...wanted, single_use: values('kind') === 'single' };
    const { items } = await api.post(PATH, { id, body });
    await redraw();
    if (items.length) handOut(t('invitations.added', { count: items.length }), items, origin);
    else toast(t('invitations.nothingNew'));
  }

  /** @param {Values} values */
  async function addPasted(values) {
    const codes = splitCodes(values('codes'));
    if (!codes.length) throw new Fault('codes', t('field.required'));
    await add(values, { codes }).catch((error) => {
      const [fault] = (error instanceof Refusal && error.problem.errors) || [];
      const code = codes[Number(fault?.pointer.split('/')[2])];
      throw fault && code ? new Fault('codes', joined([code, explainField(fault)], ': ')) : error;
    });
  }

  const make = () =>
    ask({
      title: t('invitations.make'),
      fields: (
        <>
          <NumberField
            label={t('invitations.count')}
            name="count"
            min="1"
            max={MAX_CODES_AT_ONCE}
          />
          <KindField />
        </>
      ),
      confirm: t('invitations.make'),
      action: (values) => add(values, { count: Number(values('count')) }),
    });
  const paste = () =>
    ask({
      title: t('invitations.paste'),
      fields: (
        <>
          <TextArea
            label={t('invitations.codes')}
            name="codes"
            rows={6}
            required
            hint={t('invitations.pasteHint')}
          />
          <KindField />
        </>
      ),
      confirm: t('invitations.add'),
      action: addPasted,
    });
  return (
    <>
      <Button action={paste}>{t('invitations.paste')}</Button>
      <Button kind="primary" action={make}>
        {t('invitations.make')}
      </Button>
    </>
  );
}

/** @param {string} id @param {Invitation} invitation */
const askToRemove = (id, { code }) =>
  ask({
    title: t('invitations.removeTitle', { code }),
    text: t('invitations.removeText'),
    confirm: t('remove'),
    danger: true,
    action: () => applied(api.delete(`${PATH}/{code}`, { id, code }).catch(ignore('not_found'))),
  });

/** For the page of a sale that asks for invitations. @param {{ sale: Sale }} props */
export function NoCodesNotice({ sale: { id } }) {
  const first = useLoaded((signal) => api.get(PATH, { id, query: { limit: 1 }, signal }), [id]);
  if (!first || first.items.length) return null;
  return (
    <Notice tone="warn">
      <a href={`/admin/sales/${id}/invitations`}>{t('invitations.needed')}</a>
    </Notice>
  );
}

/** @type {View} */
export async function invitationsView({ id, signal }) {
  const [sale, { public_url }, list] = await Promise.all([
    api.get('/admin/sales/{id}', { id, signal }),
    api.get('/admin/shop', { signal }),
    loadList(async (cursor) => {
      const page = await api.get(PATH, { id, query: { cursor }, signal });
      return { ...page, items: page.items.map((it) => ({ ...it, id: it.code })) };
    }),
  ]);
  // The console may have been opened at an address that buyers cannot reach.
  const origin = (public_url ?? location.origin).replace(/\/$/, '');

  async function handOutAll() {
    const all = await loadAll((cursor) =>
      api.get(PATH, { id, query: { cursor, limit: MAX_PAGE } }),
    );
    const usable = all.filter(({ single_use, uses }) => !(single_use && uses));
    handOut(t('invitations.usable', { count: usable.length }), usable, origin);
  }
  return (
    <Page
      title={t('invitations.title')}
      back={[`/admin/sales/${id}`, sale.product.name]}
      note={t('invitations.text')}
      actions={
        <>
          {list.items.length > 0 && <Button action={handOutAll}>{t('invitations.copyAll')}</Button>}
          <AddButtons sale={sale} origin={origin} />
        </>
      }
    >
      {!sale.invitation_only && (
        <Notice tone="warn">
          <a href={`/admin/sales/${id}/edit`}>{t('invitations.notAsked')}</a>
        </Notice>
      )}
      <Listing
        list={list}
        columns={[
          [t('invitation.code'), ({ code }) => <code>{code}</code>],
          [
            t('invitations.kind'),
            ({ single_use }) => t(single_use ? 'invitations.singleUse' : 'invitations.shared'),
          ],
          [t('invitations.uses'), ({ uses }) => number(uses), 'number'],
          [
            t('column.actions'),
            (it) => (
              <>
                <Button action={() => handOut(it.code, [it], origin)}>
                  {t('invitations.copyOne')}
                </Button>{' '}
                <Button kind="danger" action={() => askToRemove(id, it)}>
                  {t('remove')}
                </Button>
              </>
            ),
            'controls',
          ],
        ]}
        whenEmpty={<Empty icon="key" title={t('invitations.emptyTitle')} />}
      />
    </Page>
  );
}
