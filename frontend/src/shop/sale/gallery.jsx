// A product's photos. Only the first is fetched until the buyer reaches for the others.

/** @import { Product } from '#api' */
import { useRef, useState } from 'preact/hooks';
import { t } from '../../lib/i18n.js';
import { Dialog } from '../../ui/dialog.jsx';
import { Icon } from '../../ui/icons.jsx';
import { Button, Picture } from '../../ui/parts.jsx';

/** @param {{ place: number, count: number, show: (place: number) => void }} props */
const Arrows = ({ place, count, show }) =>
  count > 1 ? (
    <div class="arrows">
      <button
        type="button"
        aria-label={t('photo.previous')}
        onClick={() => show((place + count - 1) % count)}
      >
        <Icon name="left" />
      </button>
      <span class="figures" role="status">
        {place + 1} / {count}
      </span>
      <button type="button" aria-label={t('photo.next')} onClick={() => show((place + 1) % count)}>
        <Icon name="right" />
      </button>
    </div>
  ) : null;

/** @param {{ product: Product }} props */
export function Gallery({ product: { name, image_urls: urls } }) {
  const strip = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [seen, setSeen] = useState({ place: 0, wanted: 0 });
  const [isWhole, setWhole] = useState(false);
  const place = Math.min(seen.place, urls.length - 1);

  /** @param {number} place */
  const arrive = (place) =>
    setSeen(({ wanted }) => ({ place, wanted: Math.max(wanted, place + 1) }));
  /** @param {number} place */
  function show(place) {
    arrive(place);
    strip.current?.scrollTo(place * strip.current.clientWidth, 0);
  }
  const arrows = <Arrows place={place} count={urls.length} show={show} />;
  const close = () => setWhole(false);
  return (
    <div class="gallery">
      <div
        class="strip"
        ref={strip}
        onScroll={({ currentTarget: it }) => arrive(Math.round(it.scrollLeft / it.clientWidth))}
      >
        {!urls.length && <Picture />}
        {urls.map((url, each) => (
          <button
            key={url}
            type="button"
            aria-label={t('photo.enlarge', { number: each + 1 })}
            onClick={() => {
              show(each);
              setWhole(true);
            }}
          >
            <Picture src={each <= seen.wanted ? url : undefined} />
          </button>
        ))}
      </div>
      {arrows}
      {isWhole && (
        <Dialog title={name} onClose={close}>
          <img class="whole" src={urls[place]} alt={name} />
          <div class="row spread">
            {arrows}
            <Button action={close}>{t('close')}</Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
