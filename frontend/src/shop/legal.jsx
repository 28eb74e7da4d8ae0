/** @import { LegalPage, LegalPageKind } from '#api' */
/** @import { View } from '#types' */
import { useState } from 'preact/hooks';
import { api } from '../lib/api.js';
import { joined } from '../lib/bidi.js';
import { explain } from '../lib/explain.js';
import { dateTime } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { knownShop } from '../lib/session.js';
import { Dialog } from '../ui/dialog.jsx';
import { useAction, useStore } from '../ui/hooks.js';
import { toast } from '../ui/messages.jsx';
import { Button } from '../ui/parts.jsx';
import { RichText } from '../ui/rich-text.jsx';

/** @param {LegalPage} page */
const edition = ({ version, published_at }) =>
  joined([t('legal.version', { version }), dateTime(published_at, { year: 'numeric' })]);

/** @type {View} */
export async function legalView({ id, query, signal }) {
  const kind = /** @type {LegalPageKind} */ (id);
  const version = Number(query.get('version')) || undefined;
  const page = await api.get('/pages/{kind}', { kind, query: { version }, signal });
  return (
    <article class="medium stack loose">
      <div class="stack tight">
        <h1>{t(`legal.${page.kind}`)}</h1>
        <p class="quiet small">{edition(page)}</p>
      </div>
      <RichText html={page.html} />
    </article>
  );
}

/** The terms are fetched only when they are asked for, and open over the page so that the buyer keeps their place. */
export function TermsNotice() {
  const [page, setPage] = useState(/** @type {LegalPage | undefined} */ (undefined));
  const [busy, open] = useAction(
    async () => setPage(await api.get('/pages/{kind}', { kind: 'terms' })),
    (error) => toast(explain(error)),
  );
  const close = () => setPage(undefined);
  if (!useStore(knownShop)?.pages.includes('terms')) return null;
  return (
    <div class="hint consent">
      {t('legal.consent')}{' '}
      <button type="button" class="link" aria-busy={busy} onClick={() => open()}>
        {t('legal.read')}
      </button>
      {page && (
        <Dialog title={t('legal.terms')} text={edition(page)} onClose={close}>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
          <div class="reading" tabIndex={0}>
            <RichText html={page.html} />
          </div>
          <Button action={close}>{t('close')}</Button>
        </Dialog>
      )}
    </div>
  );
}
