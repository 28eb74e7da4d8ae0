// Small pieces that both apps are made of.

/** @import { Child } from '#types' */
/** @import { IconName } from './icons.js' */
import { Refusal } from '../lib/api.js';
import { h, landmark } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { redraw } from '../lib/router.js';
import { icon } from './icons.js';

const TOAST_MS = 5000;

/** @typedef {'plain' | 'hot' | 'good' | 'warn' | 'info'} Tone */

/** @type {Record<Tone, IconName>} */
const TONE_ICONS = { plain: 'info', hot: 'alert', good: 'check', warn: 'clock', info: 'info' };

/** What to tell a person about a failure. @param {unknown} error */
export function explain(error) {
  if (error instanceof Refusal) return t(`error.${error.code}`);
  reportError(error);
  return t('error.page');
}

/** @param {Tone} tone @param {Child} text */
export const badge = (tone, text) => h('span.badge', { 'data-tone': tone }, text);

/** @param {Tone} tone @param {Child[]} content */
export const notice = (tone, ...content) =>
  h('div.notice', { 'data-tone': tone }, icon(TONE_ICONS[tone]), h('div.stack.tight', content));

export const loading = () =>
  h('div.state', { role: 'status' }, h('span.spinner'), h('span.unseen', t('loading')));

/** @param {IconName} name @param {string} title @param {string} [text] @param {Child} [action] */
export const empty = (name, title, text, action) =>
  h('div.state', icon(name), h('h2', title), text && h('p', text), action);

/** A whole view that could not be shown. @param {unknown} error @param {string} home */
export function failure(error, home) {
  const missing = error instanceof Refusal && error.code === 'not_found';
  return h(
    'div.state',
    icon('alert'),
    h('h1', t(missing ? 'failure.missing' : 'failure.title')),
    h('p', explain(error)),
    missing
      ? h('a.button', { href: home }, t('failure.home'))
      : button(t('retry'), error instanceof Refusal ? redraw : () => location.reload()),
  );
}

/** @param {string} home */
export const notFound = (home) => failure(new Refusal('not_found'), home);

/** @param {string} text */
export function toast(text) {
  const message = landmark('toasts').appendChild(h('p', text));
  setTimeout(() => message.remove(), TOAST_MS);
}

/**
 * Runs `task` unless `control` is busy already. It is not disabled, which would drop the focus.
 * @param {HTMLElement} control @param {() => unknown} task
 */
export async function whileBusy(control, task) {
  if (control.hasAttribute('aria-busy')) return;
  control.setAttribute('aria-busy', 'true');
  try {
    await task();
  } finally {
    control.removeAttribute('aria-busy');
  }
}

/** @param {Child} label @param {() => unknown} action @param {string} [kind] classes, joined by dots */
export function button(label, action, kind = '') {
  const onclick = () => whileBusy(element, action).catch((error) => toast(explain(error)));
  const element = h(`button.button.${kind}`, { type: 'button', onclick }, label);
  return element;
}

/** @param {string | undefined} src @param {string} [kind] */
export function picture(src, kind = '') {
  const blank = h(`div.picture.${kind}`, icon('box'));
  if (!src) return blank;
  const onerror = () => image.replaceWith(blank);
  const image = h(`img.picture.${kind}`, { alt: '', loading: 'lazy', onerror, src });
  return image;
}

/** Rows without a value are left out. @param {[string, Child][]} rows */
export const facts = (rows, kind = '') =>
  h(
    `dl.facts.${kind}`,
    rows.map(([name, value]) => (value || value === 0) && h('div', h('dt', name), h('dd', value))),
  );

/** @param {string} title @param {Child[]} content */
export const card = (title, ...content) => h('section.card.stack', h('h2', title), content);
