import { t } from '../i18n.js';

/** @param {{ done: number, total: number }} props */
export const Progress = ({ done, total }) => (
  <label class="stack tight">
    <progress value={done} max={total} />
    <span class="hint">{t('progress', { done, total })}</span>
  </label>
);
