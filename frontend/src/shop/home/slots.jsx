// The tabs of the home page: one for each time at which sales start.

/** @import { HomePage } from '#api' */
/** @import { Child } from '#types' */
import { useLayoutEffect, useRef } from 'preact/hooks';
import { joined } from '../../lib/bidi.js';
import { now } from '../../lib/clock.js';
import { locale, t } from '../../lib/i18n.js';
import { redraw, remember, setQuery } from '../../lib/router.js';
import { useAction, useTicking } from '../../ui/hooks.js';
import { Timer } from '../parts.jsx';
import { ALL } from './load.js';

/** A slot that is nearer than this counts down. */
const COUNTDOWN_MS = 3_600_000;

/** @param {{ tab: string, current: string, title: string, children: Child }} props */
function Tab({ tab, current, title, children }) {
  const [busy, choose] = useAction(async (/** @type {Element} */ button) => {
    remember({ pages: 1 });
    setQuery({ slot: tab });
    await redraw();
    // The tabs stay in sight far down a list, and another list is read from its start.
    const list = button.closest('.sales');
    if (list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
  }, reportError);
  return (
    <button
      type="button"
      aria-current={tab === current}
      aria-busy={busy}
      onClick={(event) => choose(event.currentTarget)}
    >
      <strong>{title}</strong> <small>{children}</small>
    </button>
  );
}

/** @param {{ start: string, current: string }} props */
function SlotTab({ start, current }) {
  const date = new Date(start);
  const isToday = useTicking(() => date.toDateString() === new Date(now()).toDateString());
  const stage = useTicking(() => {
    const wait = date.getTime() - now();
    if (wait <= 0) return 'started';
    return wait < COUNTDOWN_MS ? 'soon' : 'later';
  });
  const time = date.toLocaleTimeString(locale, { hour: 'numeric', minute: '2-digit' });
  const day = date.toLocaleDateString(locale, { weekday: 'short', month: 'short', day: 'numeric' });
  return (
    <Tab tab={start} current={current} title={time}>
      {stage === 'soon' && <Timer until={start} words="home.startsIn" />}
      {stage === 'started' && joined([!isToday && day, t('home.started')])}
      {stage === 'later' && (isToday ? t('home.today') : day)}
    </Tab>
  );
}

/** @param {{ slots: HomePage['slots'], current: string }} props */
export function SlotTabs({ slots, current }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    const [bar, tab] = [ref.current, ref.current?.querySelector('[aria-current=true]')];
    if (!bar || !(tab instanceof HTMLElement)) return;
    // scrollIntoView would move the page too.
    bar.scrollLeft = tab.offsetLeft - (bar.clientWidth - tab.offsetWidth) / 2;
  }, [current]);
  const count = slots.reduce((sum, slot) => sum + slot.sales, 0);
  return (
    <nav class="slots" aria-label={t('home.slots')} ref={ref}>
      <Tab tab={ALL} current={current} title={t('all')}>
        {t('home.sales', { count })}
      </Tab>
      {slots.map(({ starts_at }) => (
        <SlotTab key={starts_at} start={starts_at} current={current} />
      ))}
    </nav>
  );
}
