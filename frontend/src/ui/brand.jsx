// The shop's own look: its logo and its accent colour.

/** @import { Shop } from '#api' */
import { useState } from 'preact/hooks';
import { knownShop } from '../lib/session.js';
import { useStore } from './hooks.js';
import { smallCopy } from './parts.jsx';

/** A logo that is wider than this, for its height, is taken to spell the name. */
const WORDMARK_RATIO = 2;

/** Sets the properties that `base.css` takes its accent from. @param {Shop} shop */
export function wearColors({ colors }) {
  for (const [theme, shades] of Object.entries(colors)) {
    for (const [shade, color] of Object.entries(shades)) {
      document.documentElement.style.setProperty(`--${theme}-${shade.replace('_', '-')}`, color);
    }
  }
}

/** @param {{ href: string, fallback: string }} props `fallback` names the link until the shop's name is known */
export function Logo({ href, fallback }) {
  const shop = useStore(knownShop);
  const src = shop?.logo_url && smallCopy(shop.logo_url);
  const [loaded, setLoaded] = useState({ src: '', ratio: 0 });
  const ratio = loaded.src === src ? loaded.ratio : undefined;
  return (
    <a class="logo" href={href} aria-label={shop?.name ?? fallback}>
      {src && ratio !== 0 && (
        <img
          src={src}
          alt=""
          onLoad={({ currentTarget: img }) =>
            setLoaded({ src, ratio: img.naturalWidth / img.naturalHeight })
          }
          onError={() => setLoaded({ src, ratio: 0 })}
        />
      )}
      {(ratio ?? 0) < WORDMARK_RATIO && <bdi>{shop?.name}</bdi>}
    </a>
  );
}
