import { refused } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, explain, whileBusy } from './parts.js';

/** A button that lets someone pick a picture, and is busy while it is sent. @param {string} label @param {(file: File) => Promise<unknown>} send */
export function pictureButton(label, send) {
  const picker = h('input', {
    type: 'file',
    accept: 'image/jpeg,image/png,image/webp',
    hidden: true,
  });
  const control = button(label, () => picker.click());
  const fault = h('p.fault', { role: 'alert' });
  picker.onchange = async () => {
    fill(fault);
    const file = picker.files?.[0];
    if (file)
      await whileBusy(control, () => send(file)).catch((error) => fill(fault, whyNot(error)));
    picker.value = '';
  };
  return [control, picker, fault];
}

/** @param {unknown} error */
const whyNot = (error) =>
  refused(error, 'invalid_request', 'unsupported_media_type')
    ? t('picture.unreadable')
    : explain(error);
