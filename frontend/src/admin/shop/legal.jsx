/** @import { LegalPageKind } from '#api' */
/** @import { View } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api, Refusal } from '../../lib/api.js';
import { go } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Form } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Page } from '../ui/layout.jsx';
import { MarkdownField } from '../ui/markdown.jsx';

/** @type {LegalPageKind[]} */
export const LEGAL_PAGES = ['terms', 'privacy', 'returns', 'imprint'];

/** @param {LegalPageKind} kind */
const confirmRemoval = (kind) =>
  ask({
    title: t('legal.removeTitle'),
    text: t('legal.removeText'),
    confirm: t('legal.remove'),
    danger: true,
    action: () => api.delete('/admin/pages/{kind}', { kind }).then(() => go('/admin/shop')),
  });

/** @type {View} */
export async function legalPageView({ id, signal }) {
  const kind = LEGAL_PAGES.find((each) => each === id);
  if (!kind) throw new Refusal('not_found');
  const page = (await api.get('/admin/pages', { signal })).items.find((it) => it.kind === kind);

  /** @param {Values} values */
  const publish = async (values) => {
    const body = { markdown: values('markdown'), replaces_version: page?.version ?? 0 };
    const { version } = await api.put('/admin/pages/{kind}', { kind, body });
    toast(t('legal.published', { version }));
    await go('/admin/shop');
  };
  return (
    <Page
      title={t(`legal.${kind}`)}
      back={['/admin/shop', t('nav.shop')]}
      note={t(`legal.about.${kind}`)}
      actions={
        page && (
          <Button kind="danger" action={() => confirmRemoval(kind)}>
            {t('legal.remove')}
          </Button>
        )
      }
    >
      <div class="sheet">
        <Form action={publish} submit={t('sales.publish')}>
          <div class="card stack">
            <MarkdownField
              label={t('legal.text')}
              name="markdown"
              defaultValue={page?.markdown}
              rows={18}
              required
            />
          </div>
        </Form>
      </div>
    </Page>
  );
}
