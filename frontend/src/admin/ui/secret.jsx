import { useState } from 'preact/hooks';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** There is no clipboard on plain HTTP, and so no button. @param {{ text: string }} props */
export function CopyButton({ text }) {
  const [copied, setCopied] = useState(false);
  if (!navigator.clipboard) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(true));
  return (
    <div>
      <Button action={copy}>{t(copied ? 'copied' : 'copy')}</Button>
    </div>
  );
}

/** @param {{ label: string, value: string }} props */
const Secret = ({ label, value }) => (
  <>
    <Field
      label={label}
      name="secret"
      value={value}
      readOnly
      onFocus={(event) => event.currentTarget.select()}
    />
    <CopyButton text={value} />
  </>
);

/** Shows something that the server will not show again. @param {{ title: string, text: string, label: string, value: string }} secret */
export const showSecret = ({ title, text, label, value }) =>
  ask({
    title,
    text,
    fields: <Secret label={label} value={value} />,
    confirm: t('done'),
    dismiss: false,
  });
