/** @import { Standing } from './standing.js' */
import { useRef } from 'preact/hooks';
import { refused } from '../../lib/api.js';
import { explain } from '../../lib/explain.js';
import { t } from '../../lib/i18n.js';
import { useTask } from '../../ui/hooks.js';
import { Notice } from '../../ui/parts.jsx';
import { VerifyOffer } from '../account/verify.jsx';

/** @param {Standing} standing */
function messageFor({ retrying, interrupted, refusal }) {
  if (retrying) return t('standing.retrying');
  if (interrupted) return t('standing.interrupted');
  // An ended session has a notice of its own.
  return refusal && !refused(refusal, 'unauthenticated') ? explain(refusal) : '';
}

/** Why the last try made no purchase, or why the page is waiting. @param {{ standing: Standing }} props */
export function Trouble({ standing }) {
  const message = messageFor(standing);
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const failed = standing.refusal || standing.interrupted;
  useTask(() => failed && ref.current?.scrollIntoView({ block: 'nearest' }), [failed]);
  return (
    <div role="alert" ref={ref}>
      {message && (
        <Notice tone={standing.retrying ? 'warn' : 'hot'}>
          <p>{message}</p>
          <VerifyOffer refusal={standing.refusal} />
        </Notice>
      )}
    </div>
  );
}
