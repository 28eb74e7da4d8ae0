/** @import { Problem } from '#api' */
/** @import { Api } from '#types' */
import { backoff, childController, sleep } from './wait.js';

/** Longer than the longest poll. A request that takes this long is on a dead connection. */
const TIMEOUT_MS = 35_000;

/** The API's "no", or `offline` where no answer came. */
export class Refusal extends Error {
  /** @param {Problem['code'] | 'offline'} code @param {Partial<Problem>} [problem] */
  constructor(code, problem = {}, retryAfterMs = 0) {
    super(problem.detail ?? code);
    this.code = code;
    this.problem = problem;
    this.retryAfterMs = retryAfterMs;
  }
}

/** @param {unknown} error @param {Refusal['code'][]} codes @returns {error is Refusal} */
export const refused = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

/** Whether the same request may well succeed later. @param {unknown} error */
export const transient = (error) =>
  refused(
    error,
    'offline',
    'rate_limited',
    'unavailable',
    'internal',
    'request_in_flight',
    'request_timeout',
  );

/** For `catch`: turns these refusals into `undefined`. @param {Refusal['code'][]} codes */
export const ignore =
  (...codes) =>
  (/** @type {unknown} */ error) => {
    if (!refused(error, ...codes)) throw error;
    return undefined;
  };

/** @type {((sentAt: number) => void) | undefined} */
let sessionWatcher;

/** Tells `watcher` of each request that is refused for want of a session. @param {(sentAt: number) => void} watcher */
export function onUnauthenticated(watcher) {
  sessionWatcher = watcher;
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** @param {string} template @param {Record<string, any>} [options] */
export function urlOf(template, options = {}) {
  const path = template.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(options[name]));
  const query = Object.entries(options.query ?? {}).filter(([, value]) => value || value === 0);
  return `/api/v1${path}${query.length ? `?${new URLSearchParams(query)}` : ''}`;
}

/** @param {string} method @param {string} template @param {Record<string, any>} [options] */
async function request(method, template, options = {}) {
  const { body, signal, idempotencyKey } = options;
  const isFile = body instanceof Blob;
  const headers = new Headers(idempotencyKey && { 'idempotency-key': idempotencyKey });
  if (body && !isFile) headers.set('content-type', 'application/json');
  const attempt = childController(signal);
  const timer = isFile ? undefined : setTimeout(() => attempt.abort(), TIMEOUT_MS);
  const sentAt = performance.now();
  let response;
  let text;
  try {
    response = await fetch(urlOf(template, options), {
      method,
      headers,
      body: isFile ? body : JSON.stringify(body),
      signal: attempt.signal,
    });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw new Refusal('offline');
  } finally {
    clearTimeout(timer);
    attempt.abort();
  }
  if (response.ok) return text ? JSON.parse(text) : undefined;
  // A proxy's error page is not a problem document.
  const problem = response.headers.get('content-type')?.includes('problem') ? JSON.parse(text) : {};
  const code = problem.code ?? (response.status === 413 ? 'too_large' : 'unavailable');
  if (code === 'unauthenticated') sessionWatcher?.(sentAt);
  throw new Refusal(code, problem, 1000 * (Number(response.headers.get('retry-after')) || 0));
}

/** The last POST of the console, for as long as nobody knows whether it took effect. */
let unanswered = { url: '', key: '' };

/** What is sent from another view is not a repeat of anything sent from this one. */
export function forgetUnanswered() {
  unanswered = { url: '', key: '' };
}

/**
 * Gives what the console sends a key, and the same key when it is sent again after a lost answer.
 * The server then acts once, and says so if the two differ. A call with a `signal` only reads.
 * @param {string} template @param {Record<string, any>} [options]
 */
async function post(template, options = {}) {
  const { body, signal, idempotencyKey } = options;
  if (!template.startsWith('/admin/') || !body || body instanceof Blob || signal || idempotencyKey)
    return request('POST', template, options);
  const url = urlOf(template, options);
  const isRepeat = unanswered.url === url;
  const key = isRepeat ? unanswered.key : newKey();
  forgetUnanswered();
  return request('POST', template, { ...options, idempotencyKey: key }).catch((error) => {
    // A failure that comes twice is the answer which the server has kept for this key.
    const isFinal = isRepeat && refused(error, 'internal');
    if (!isFinal && (transient(error) || refused(error, 'unauthenticated')))
      unanswered = { url, key };
    throw error;
  });
}

export const api = /** @type {Api} */ (
  Object.fromEntries(
    ['get', 'post', 'put', 'patch', 'delete'].map((method) => [
      method,
      method === 'post' ? post : request.bind(null, method.toUpperCase()),
    ]),
  )
);

/**
 * Repeats `call` while it fails in a way that may pass, so it must be safe to repeat.
 * @template T
 * @param {() => Promise<T>} call
 * @param {{ signal?: AbortSignal, tries?: number, onRetry?: () => void, pause?: typeof sleep }} [options]
 */
export async function persist(call, { signal, tries = Infinity, onRetry, pause = sleep } = {}) {
  for (let failures = 1; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (!transient(error) || failures >= tries) throw error;
      onRetry?.();
      await pause(backoff(failures, error.retryAfterMs), signal);
    }
  }
}
