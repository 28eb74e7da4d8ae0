import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { Icon } from '../../ui/icons.jsx';
import { Picture } from '../../ui/parts.jsx';
import { PictureButton } from '../../ui/upload.jsx';
import { t } from '../i18n.js';

/** As the API allows. */
const MAX_PHOTOS = 12;

/** Uploads photos at once, and keeps their URLs in the form, one to a line. @param {{ name: string, first?: string[] }} props */
export function PhotosField({ name, first = [] }) {
  const [urls, setUrls] = useState(first);
  /** @param {File} body */
  async function add(body) {
    const { url } = await api.post('/admin/pictures', { body });
    setUrls((before) => [...new Set([...before, url])].slice(0, MAX_PHOTOS));
  }
  /** @param {string} url @param {number} [place] where it goes, if it is kept */
  function move(url, place) {
    const others = urls.filter((other) => other !== url);
    if (place !== undefined) others.splice(Math.max(0, place), 0, url);
    setUrls(others);
  }
  return (
    <>
      <input type="hidden" name={name} value={urls.join('\n')} />
      <ol class="photos">
        {urls.map((url, place) => {
          const actions = /** @type {const} */ ([
            ['earlier', 'left', place - 1],
            ['later', 'right', place + 1],
            ['remove', 'cross', undefined],
          ]);
          return (
            <li key={url}>
              <Picture src={url} small />
              <div>
                {actions.map(([action, icon, to]) => (
                  <button
                    type="button"
                    class="button bare"
                    aria-label={t(`photos.${action}`, { number: place + 1 })}
                    // A double tap would otherwise go on to the photo that takes this one's place.
                    onClick={(event) => event.detail < 2 && move(url, to)}
                  >
                    <Icon name={icon} />
                  </button>
                ))}
              </div>
            </li>
          );
        })}
      </ol>
      {urls.length < MAX_PHOTOS && (
        <div class="row">
          <PictureButton label={t('photos.add')} send={add} multiple />
        </div>
      )}
      <p class="hint">{t('photos.hint', { count: MAX_PHOTOS })}</p>
    </>
  );
}
