// What to tell a person about a failure, in their language.

/** @import { FieldError } from '#api' */
import { Refusal } from './api.js';
import { roughDuration } from './format.js';
import { t, translate } from './i18n.js';

/** A code or a reason that is newer than this page is told in the server's words. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) {
    reportError(error);
    return t('error.page');
  }
  const { code, problem, retryAfterMs } = error;
  if (code === 'rate_limited' && !problem.reason)
    return t('error.rate_limited', { wait: roughDuration(retryAfterMs) });
  const { reason, remaining: count = 0, detail, title } = problem;
  if (reason === 'over_limit' && count > 0) return t('reason.over_limit.some', { count });
  const known = translate(reason ? `reason.${reason}` : `error.${code}`);
  return known ?? detail ?? title ?? t('error.internal');
}

/** @param {FieldError} error */
export function explainField({ code, detail, minimum, maximum }) {
  const bounds = [minimum !== undefined && 'minimum', maximum !== undefined && 'maximum'];
  const values = { minimum: minimum ?? '', maximum: maximum ?? '', count: minimum ?? 0 };
  return (
    translate([`field.${code}`, ...bounds.filter(Boolean)].join('.'), values) ??
    translate(`field.${code}`) ??
    t('field.other', { detail })
  );
}
