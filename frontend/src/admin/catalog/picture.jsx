import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { Button, Picture } from '../../ui/parts.jsx';
import { PictureButton } from '../../ui/upload.jsx';
import { t } from '../i18n.js';

/** Uploads a picture at once, and keeps its URL in the form. @param {{ name: string, url?: string, kind?: string }} props */
export function PictureField({ name, url = '', kind }) {
  const [src, setSrc] = useState(url);
  /** @param {File} body */
  const send = async (body) => setSrc((await api.post('/admin/pictures', { body })).url);
  return (
    <>
      <input type="hidden" name={name} value={src} />
      <Picture src={src} kind={kind} />
      <div class="row">
        <PictureButton label={t('picture.upload')} send={send} />
        {src && (
          <Button kind="bare" action={() => setSrc('')}>
            {t('remove')}
          </Button>
        )}
      </div>
      <p class="hint">{t('picture.hint')}</p>
    </>
  );
}
