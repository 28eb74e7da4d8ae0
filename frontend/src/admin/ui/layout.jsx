// The pieces that the console's views are laid out with.

/** @import { Child } from '#types' */
import { useLayoutEffect } from 'preact/hooks';
import { joined } from '../../lib/bidi.js';
import { dateTime } from '../../lib/format.js';
import { redraw } from '../../lib/router.js';
import { knownShop } from '../../lib/session.js';
import { toast } from '../../ui/messages.jsx';
import { Picture } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { guardForms } from './unsaved.js';

/** It guards the unsaved text of its forms and dialogs. @param {{ title: string, back?: [href: string, label: string], tag?: Child, note?: Child, actions?: Child, children: Child }} props */
export function Page({ title, back, tag, note, actions, children }) {
  useLayoutEffect(() => {
    const shown = new AbortController();
    guardForms(shown.signal);
    return () => shown.abort();
  }, []);
  return (
    <div class="page stack">
      <div class="row spread page-head">
        <div class="stack tight">
          {back && (
            <a class="back" href={back[0]}>
              <bdi>{back[1]}</bdi>
            </a>
          )}
          <div class="row">
            <h1>
              <bdi>{title}</bdi>
            </h1>
            {tag}
          </div>
          {note && <p class="quiet">{note}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** A wide column, and a narrow one at its side. @param {{ side: Child, children: Child }} props */
export const Split = ({ side, children }) => (
  <div class="split">
    <div class="stack">{children}</div>
    <div class="stack">{side}</div>
  </div>
);

/** A row's first cell. Its link covers the row. @param {{ href: string, name: string, note?: string, pictured?: { image_url?: string } }} props */
export const Subject = ({ href, name, note, pictured }) => (
  <div class="subject">
    {pictured && <Picture src={pictured.image_url} kind="thumb" />}
    <div>
      <a href={href}>
        <bdi>{name}</bdi>
      </a>
      {note && <p class="hint">{note}</p>}
    </div>
  </div>
);

/** Waits for a change, confirms it, and shows its effect. @param {Promise<unknown>} change */
export async function applied(change, message = t('saved')) {
  await change;
  toast(message);
  await redraw();
}

/** Colleagues in different places read the same history. @param {string} instant @param {Intl.DateTimeFormatOptions} [more] */
export const shopTime = (instant, more) =>
  dateTime(instant, { timeZone: knownShop.get()?.time_zone, timeZoneName: 'short', ...more });

/** @param {{ event: { at: string, actor?: string, actor_name?: string }, what: string, note?: Child }} props */
export function TimelineEntry({ event: { at, actor, actor_name }, what, note }) {
  const who = actor_name ?? (actor === 'system' ? t('history.system') : actor);
  return (
    <li>
      <strong>{what}</strong>
      {note && <p>{note}</p>}
      <p class="hint">{joined([shopTime(at, { second: '2-digit' }), who])}</p>
    </li>
  );
}
