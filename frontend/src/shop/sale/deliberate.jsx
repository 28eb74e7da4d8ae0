/** @import { Child } from '#types' */
import { useState } from 'preact/hooks';
import { useTask } from '../../ui/hooks.js';

const PAUSE_MS = 800;

/**
 * A button that may appear under a finger which is still tapping "Buy now". It does nothing until
 * the tapping has paused.
 * @param {{ action: () => void, children: Child }} props
 */
export function DeliberateButton({ action, children }) {
  const [armed, setArmed] = useState(false);
  useTask((signal) => {
    let timer = setTimeout(setArmed, PAUSE_MS, true);
    function postpone() {
      clearTimeout(timer);
      timer = setTimeout(setArmed, PAUSE_MS, true);
    }
    addEventListener('pointerdown', postpone, { signal });
  }, []);
  return (
    <button type="button" class="button" aria-disabled={!armed} onClick={() => armed && action()}>
      {children}
    </button>
  );
}
