// Where a visitor goes once the account pages are done with them.
import { go } from '../../lib/router.js';

/** A link to an account page that leads back to where the visitor set out from. @param {string} path */
export function andBack(path) {
  const here = location.pathname + location.search;
  const onTheWay = /^\/(sign-in|register|verify|reset|handoff)\b/.test(here);
  const next = onTheWay ? new URLSearchParams(location.search).get('next') : here;
  return next ? `${path}?${new URLSearchParams({ next })}` : path;
}

/** Where a parameter leads, if that is within this site. @param {URLSearchParams} query */
export function nextUrl(query, name = 'next', otherwise = '/') {
  try {
    const url = new URL(query.get(name) ?? otherwise, location.origin);
    return url.origin === location.origin ? url.href : otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {URLSearchParams} query */
export const carryOn = (query) => go(nextUrl(query), { replace: true });
