import { useState } from 'preact/hooks';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { Button } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** @param {{ label: string, value: string }} props */
function Secret({ label, value }) {
  const [copied, setCopied] = useState(false);
  const copy = () => navigator.clipboard.writeText(value).then(() => setCopied(true));
  return (
    <>
      <Field
        label={label}
        name="secret"
        value={value}
        readOnly
        onFocus={(event) => event.currentTarget.select()}
      />
      {/* There is no clipboard on plain HTTP. */}
      {navigator.clipboard && (
        <div>
          <Button action={copy}>{t(copied ? 'copied' : 'copy')}</Button>
        </div>
      )}
    </>
  );
}

/** Shows something that the server will not show again. @param {{ title: string, text: string, label: string, value: string }} secret */
export const showSecret = ({ title, text, label, value }) =>
  ask({
    title,
    text,
    fields: <Secret label={label} value={value} />,
    confirm: t('done'),
    dismiss: false,
  });
