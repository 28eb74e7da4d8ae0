/** @import { Challenge, Sale } from '#api' */
import { api, transient } from '../../lib/api.js';
import { now } from '../../lib/clock.js';
import { fill, h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { backoff } from '../../lib/wait.js';
import { explain } from '../../ui/parts.js';

/** Challenges are served from two minutes before the start. Each page picks its own moment. */
const leadMs = 90_000 + Math.random() * 28_000;

/** Keeps one unspent challenge on show for as long as it is wanted. @param {string} id @param {AbortSignal} signal */
export function challengeBox(id, signal) {
  /** @type {Challenge['kind']} */
  let kind = 'picture';
  /** @type {Challenge | undefined} */
  let challenge;
  let [failures, notBefore] = [0, 0];

  const [label, media] = [h('label', { htmlFor: 'answer' }), h('div')];
  const answer = h('input', {
    id: 'answer',
    required: true,
    inputMode: 'numeric',
    placeholder: '?',
    autocomplete: 'off',
  });
  const swap = h('button.link', {
    type: 'button',
    onclick() {
      if (notBefore === Infinity) return;
      kind = kind === 'picture' ? 'audio' : 'picture';
      load();
    },
  });
  const another = h('button.link', { type: 'button', onclick: load }, t('challenge.another'));
  const element = h(
    'div.field',
    label,
    h('div.challenge', media, answer),
    h('div.row', another, swap),
  );
  element.hidden = true;

  async function load() {
    if (notBefore === Infinity) return;
    [challenge, notBefore, answer.value] = [undefined, Infinity, ''];
    label.textContent = t(`challenge.${kind}`);
    swap.textContent = t(kind === 'picture' ? 'challenge.toAudio' : 'challenge.toPicture');
    fill(media, h('span.spinner'));
    try {
      challenge = await api.post('/sales/{id}/challenges', { id, body: { kind }, signal });
      [failures, notBefore] = [0, 0];
      const src = challenge.media;
      fill(
        media,
        kind === 'audio'
          ? h('audio', { src, controls: true })
          : h('img', { src, alt: t('challenge.alt') }),
      );
    } catch (error) {
      notBefore = now() + backoff(++failures, Object(error).retryAfterMs);
      if (!signal.aborted && !transient(error)) fill(media, h('p.hint', explain(error)));
    }
  }

  return {
    element,
    /** @param {Sale} sale @param {boolean} wanted */
    update(sale, wanted) {
      element.hidden = answer.disabled = !wanted || now() < Date.parse(sale.starts_at) - leadMs;
      const usable = challenge && now() < Date.parse(challenge.expires_at);
      if (!element.hidden && !usable && !document.hidden && now() >= notBefore) load();
    },
    /** A challenge is good for one guess, so the next update brings another. */
    spend() {
      const guess = !element.hidden &&
        challenge && { challenge_id: challenge.id, answer: answer.value };
      challenge = undefined;
      return guess || undefined;
    },
  };
}
