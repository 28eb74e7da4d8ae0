const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18';

/** Strokes on a 24 by 24 grid. */
const STROKES = {
  alert: `${RING}m0 4.5v5.5m0 3.2v.1`,
  bag: 'M5 8h14l1 12H4zm4 3V7a3 3 0 0 1 6 0v4',
  bell: 'M4.5 17h15L18 14v-4a6 6 0 0 0-12 0v4zm5.5 3.5h4',
  bolt: 'M14 2.5 5 13.5h6l-1 8 9-11h-6z',
  box: 'M12 3 4 7.5v9l8 4.5 8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  check: `${RING}m-4 9.3 2.8 2.7L16 9.5`,
  clock: `${RING}m0 4v5l3 2`,
  cross: 'm6 6 12 12M18 6 6 18',
  exit: 'M10 4H4v16h6m5-12 4 4-4 4m4-4H9',
  globe: `${RING}c-5 5-5 13 0 18 5-5 5-13 0-18m-9 9h18`,
  info: `${RING}m0 4.7v.1m0 3.2v5.5`,
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 1.2L20 4m-3.5 3.5L19 10',
  layout: 'M4 4h16v7H4zm0 11h6v5H4zm10 0h6v5h-6z',
  left: 'm15 5-7 7 7 7',
  outward: 'M14 4h6v6m0-6-9 9M9 5H4v15h15v-5',
  people:
    'M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M2.5 20c1-6.5 12-6.5 13 0M16 5.3c3 1 3 5.4 0 6.4m2 3.8c2 .7 3.2 2.2 3.5 4.5',
  right: 'm9 5 7 7-7 7',
  send: 'M21 3 3 10.5l7.5 3 3 7.5zM10.5 13.5 21 3',
  shield: 'M12 3 5 6v6c0 4.5 3 7.5 7 9 4-1.5 7-4.5 7-9V6z',
  shop: 'M3 10l2-6h14l2 6zm2 0v10h14V10m-9 10v-5h4v5',
  user: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20.5c1-7 14-7 15 0',
};

/** @typedef {keyof typeof STROKES} IconName */

/** @param {{ name: IconName }} props */
export const Icon = ({ name }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={STROKES[name]} />
  </svg>
);
