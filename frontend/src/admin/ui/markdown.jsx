/** @import { Props } from '#types' */
/** @import { Labels } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { sleep } from '../../lib/wait.js';
import { TextArea } from '../../ui/form.jsx';
import { useLoaded } from '../../ui/hooks.js';
import { RichText } from '../../ui/rich-text.jsx';
import { t } from '../i18n.js';

const PREVIEW_AFTER_MS = 300;

/** @param {{ markdown: string }} props */
function Preview({ markdown }) {
  const preview = useLoaded(
    async (signal) => {
      await sleep(PREVIEW_AFTER_MS, signal);
      return api.post('/admin/markdown-previews', { body: { markdown }, signal });
    },
    [markdown],
  );
  return preview ? <RichText html={preview.html} /> : <p class="hint">{t('loading')}</p>;
}

/** @param {Labels & Props<'textarea'> & { defaultValue?: string, isPlain?: boolean }} props */
export function MarkdownField({ isPlain, ...rest }) {
  const [typed, setTyped] = useState(rest.defaultValue ?? '');
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <TextArea
        {...rest}
        hint={!isPlain && t('markdown.hint')}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <details
        class="preview"
        hidden={isPlain}
        onToggle={(event) => setOpen(event.currentTarget.open)}
      >
        <summary>{t('markdown.preview')}</summary>
        {isOpen && <Preview markdown={typed} />}
      </details>
    </>
  );
}
