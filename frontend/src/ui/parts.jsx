// Small pieces that both apps are made of.

/** @import { Child } from '#types' */
/** @import { IconName } from './icons.jsx' */
import { useState } from 'preact/hooks';
import { Refusal, refused } from '../lib/api.js';
import { explain } from '../lib/explain.js';
import { t } from '../lib/i18n.js';
import { redraw } from '../lib/router.js';
import { useAction } from './hooks.js';
import { Icon } from './icons.jsx';
import { toast } from './messages.jsx';

/** @typedef {'plain' | 'hot' | 'good' | 'warn' | 'info'} Tone */

/** @type {Record<Tone, IconName>} */
const TONE_ICONS = { plain: 'info', hot: 'alert', good: 'check', warn: 'clock', info: 'info' };

/** @param {{ tone: Tone | 'accent', children: Child }} props */
export const Badge = ({ tone, children }) => (
  <span class="badge" data-tone={tone}>
    {children}
  </span>
);

/** @param {{ tone: Tone, busy?: boolean, children: Child }} props */
export const Notice = ({ tone, busy, children }) => (
  <div class="notice" data-tone={tone}>
    {busy ? <span class="spinner" /> : <Icon name={TONE_ICONS[tone]} />}
    <div class="stack tight">{children}</div>
  </div>
);

export const Loading = () => (
  <div class="state" role="status">
    <span class="spinner" />
    <span class="unseen">{t('loading')}</span>
  </div>
);

/** @param {{ icon: IconName, title: string, text?: string, children?: Child }} props */
export const Empty = ({ icon, title, text, children }) => (
  <div class="state">
    <Icon name={icon} />
    <h2>{title}</h2>
    {text && <p>{text}</p>}
    {children}
  </div>
);

/** A whole view that could not be shown. With no error, there is no such page. @param {{ error?: unknown, home: string }} props */
export function Failure({ error = new Refusal('not_found'), home }) {
  // A link that was cut short has an id that the API cannot read.
  const missing = refused(error, 'not_found', 'invalid_request');
  return (
    <div class="state">
      <Icon name="alert" />
      <h1>{t(missing ? 'failure.missing' : 'failure.title')}</h1>
      <p>{missing ? t('error.not_found') : explain(error)}</p>
      {missing ? (
        <a class="button" href={home}>
          {t('failure.home')}
        </a>
      ) : (
        <Button action={error instanceof Refusal ? redraw : () => location.reload()}>
          {t('retry')}
        </Button>
      )}
    </div>
  );
}

/**
 * It is busy while its action runs, and says why if that fails. It is never disabled, which would
 * drop the focus.
 * @param {{ action: () => unknown, kind?: string, children: Child }} props
 */
export function Button({ action, kind = '', children }) {
  const [busy, run] = useAction(action, (error) => toast(explain(error)));
  return (
    <button type="button" class={`button ${kind}`} aria-busy={busy} onClick={() => run()}>
      {children}
    </button>
  );
}

/** A picture that is kept elsewhere has no small copy, and stands for its own. @param {string} url */
export const smallCopy = (url) => url.replace(/^\/api\/v1\/pictures\/(?!small\/)/, '$&small/');

/** @param {{ src?: string, kind?: string, icon?: IconName, small?: boolean }} props */
export function Picture({ src: url, kind = '', icon = 'box', small = kind.includes('thumb') }) {
  const src = url && small ? smallCopy(url) : url;
  const [broken, setBroken] = useState('');
  if (!src || src === broken)
    return (
      <div class={`picture ${kind}`}>
        <Icon name={icon} />
      </div>
    );
  return (
    <img class={`picture ${kind}`} alt="" loading="lazy" src={src} onError={() => setBroken(src)} />
  );
}

/** @param {{ kind?: string, children: Child }} props */
export const Facts = ({ kind = '', children }) => <dl class={`facts ${kind}`}>{children}</dl>;

/** One row of `Facts`. It is left out if it has no value. @param {{ name: string, children: Child }} props */
export const Fact = ({ name, children }) =>
  children || children === 0 ? (
    <div>
      <dt>{name}</dt>
      <dd>
        <bdi>{children}</bdi>
      </dd>
    </div>
  ) : null;

/** @param {{ title: string, controls?: Child, children: Child }} props */
export const Card = ({ title, controls, children }) => (
  <section class="card stack">
    <div class="row spread">
      <h2>{title}</h2>
      {controls}
    </div>
    {children}
  </section>
);
