// Passing words: toasts for the eye, and announcements for a screen reader.
import { store } from '../lib/store.js';
import { useStore } from './hooks.js';

const TOAST_MS = 5000;

/** @typedef {{ text: string }} Message It is also its own key, so the same words are said again. */

const toasts = store(/** @type {Message[]} */ ([]));
const announcement = store({ text: '' });

/** @param {string} text */
export function toast(text) {
  const message = { text };
  toasts.set([...toasts.get().filter((other) => other.text !== text), message]);
  setTimeout(() => toasts.set(toasts.get().filter((other) => other !== message)), TOAST_MS);
}

/** @param {string} text */
export const announce = (text) => announcement.set({ text });

/** @param {Message} message */
const paragraph = (message) => <p key={message}>{message.text}</p>;

export const Messages = () => (
  <>
    <div id="toasts" role="status">
      {useStore(toasts).map(paragraph)}
    </div>
    <div class="unseen" aria-live="assertive">
      {paragraph(useStore(announcement))}
    </div>
  </>
);
