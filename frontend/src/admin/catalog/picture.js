import { api } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { button, picture } from '../../ui/parts.js';
import { pictureButton } from '../../ui/upload.js';
import { t } from '../i18n.js';

/** Uploads a picture at once, and keeps its URL in the form. @param {string} name @param {string | undefined} url @param {string} [shape] */
export function pictureField(name, url, shape) {
  const [input, preview] = [h('input', { type: 'hidden', name }), h('div')];
  const remove = button(t('remove'), () => show(), 'bare');
  /** @param {string} [src] */
  function show(src) {
    input.value = src ?? '';
    remove.hidden = !src;
    fill(preview, picture(src, shape));
  }
  show(url);
  const upload = pictureButton(t('picture.upload'), async (body) =>
    show((await api.post('/admin/pictures', { body })).url),
  );
  return [input, preview, h('div.row', upload, remove), h('p.hint', t('picture.hint'))];
}
