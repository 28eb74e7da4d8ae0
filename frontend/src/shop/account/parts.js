// What the pages that lead into an account share.

/** @import { Child } from '#types' */
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { go } from '../../lib/router.js';
import { field } from '../../ui/form.js';

/** @param {string} title @param {string} text @param {Child[]} content */
export const doorway = (title, text, ...content) =>
  h(
    'div.narrow.card.stack.loose',
    h('div.stack.tight', h('h1', title), h('p.quiet', text)),
    content,
  );

/** Where a parameter leads, if that is within this site. @param {URLSearchParams} query */
export function nextUrl(query, name = 'next', otherwise = '/') {
  const next = query.get(name) ?? otherwise;
  try {
    const url = new URL(next, location.origin);
    return url.origin === location.origin ? url.href : otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {URLSearchParams} query */
export const carryOn = (query) => go(nextUrl(query), { replace: true });

/** A link's secret, which is then taken out of the address bar and the history. */
export function takeFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', location.pathname + location.search);
  return fragment;
}

/** @param {string} name */
export const newPasswordField = (name, label = t('account.newPassword')) =>
  field(
    label,
    name,
    { type: 'password', required: true, minLength: 8, autocomplete: 'new-password' },
    t('account.passwordHint'),
  );

export const nicknameField = (value = '') =>
  field(t('account.nickname'), 'nickname', { value, required: true, maxLength: 100 });
