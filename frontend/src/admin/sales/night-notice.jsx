import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { dateTime } from '../../lib/format.js';
import { valuesOf } from '../../ui/form.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { parseTime } from '../ui/parse.js';
import { lapsesAtNight, SAFE_SECONDS } from './night.js';

/** @param {{ drawAt?: string, seconds: number, timeZone: string }} props */
export function NightNotice({ drawAt = '', seconds, timeZone }) {
  const instant = Date.parse(drawAt);
  if (!lapsesAtNight(instant, seconds, timeZone)) return null;
  const time = dateTime(instant + 1000 * seconds, { timeZone });
  return (
    <Notice tone="warn">
      <strong>{t('night.title')}</strong>
      <p>{t('night.text', { time, zone: timeZone, minutes: `${SAFE_SECONDS / 60}` })}</p>
    </Notice>
  );
}

/** The same notice, for what is typed in the form around it. @param {{ timeZone: string }} props */
export function TypedNightNotice({ timeZone }) {
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [typed, setTyped] = useState({ drawAt: '', seconds: 0 });
  useLayoutEffect(() => {
    const form = ref.current?.closest('form');
    if (!form) return;
    const read = () => {
      const values = valuesOf(form);
      const seconds = 60 * Number(values('offer_window_seconds'));
      setTyped({ drawAt: parseTime(values('draw_at')) ?? '', seconds });
    };
    read();
    form.addEventListener('input', read);
    return () => form.removeEventListener('input', read);
  }, []);
  return (
    <div ref={ref} role="status">
      <NightNotice {...typed} timeZone={timeZone} />
    </div>
  );
}
