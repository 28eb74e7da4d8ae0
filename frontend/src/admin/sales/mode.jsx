/** @import { Sale } from '#api' */
import { Badge } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

const MODES = /** @type {const} */ (['fair_start', 'draw', 'first_come']);
export const RECOMMENDED_MODE = MODES[0];

/** @param {{ mode: Sale['mode'], disabled: boolean, onChange: (mode: Sale['mode']) => void }} props */
export const ModeChoice = ({ mode, disabled, onChange }) => (
  <fieldset disabled={disabled}>
    <legend>{t('terms.mode')}</legend>
    <div class="modes">
      {MODES.map((each) => (
        <label key={each} class={each === mode ? 'chosen' : undefined}>
          <input
            type="radio"
            name="mode"
            value={each}
            checked={each === mode}
            onChange={() => onChange(each)}
          />
          <span>
            {t(`mode.${each}`)}{' '}
            {each === RECOMMENDED_MODE && <Badge tone="good">{t('mode.recommended')}</Badge>}
          </span>
          <small class="hint">{t(`modeHint.${each}`)}</small>
        </label>
      ))}
    </div>
  </fieldset>
);
