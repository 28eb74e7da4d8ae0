import { useContext, useRef, useState } from 'preact/hooks';
import { refused } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { FormUploads } from './form.jsx';
import { useAction } from './hooks.js';

/** @param {unknown} error */
const whyNot = (error) =>
  refused(error, 'invalid_request', 'unsupported_media_type')
    ? t('picture.unreadable')
    : explain(error);

/** Lets someone pick a picture, and is busy while it is sent. A form around it waits for that. @param {{ label: string, send: (file: File) => Promise<unknown>, multiple?: boolean }} props */
export function PictureButton({ label, send, multiple }) {
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [fault, setFault] = useState('');
  const uploads = useContext(FormUploads);
  /** @param {File[]} files */
  async function sendAll(files) {
    for (const file of files) await send(file);
  }
  const [busy, upload] = useAction(
    async (/** @type {HTMLInputElement} */ input) => {
      setFault('');
      const sending = sendAll([...(input.files ?? [])]);
      const succeeded = sending.then(
        () => true,
        () => false,
      );
      uploads.add(succeeded);
      try {
        await sending;
      } finally {
        uploads.delete(succeeded);
        // Emptying the input lets the same file be picked again.
        input.value = '';
      }
    },
    (error) => setFault(whyNot(error)),
  );
  return (
    <>
      <button
        type="button"
        class="button"
        aria-busy={busy}
        onClick={() => busy || picker.current?.click()}
      >
        {label}
      </button>
      <input
        ref={picker}
        type="file"
        accept="image/jpeg,image/png,image/webp"
        multiple={multiple}
        hidden
        onChange={(event) => upload(event.currentTarget)}
      />
      <p class="fault" role="alert">
        {fault}
      </p>
    </>
  );
}
