/** The oldest browsers that the pages support, as MDN's compatibility data names them. */
export const OLDEST = {
  safari_ios: '15.4',
  safari: '15.4',
  chrome: '105',
  webview_android: '105',
  firefox: '115',
};

/** The same browsers, as esbuild names them. */
export const TARGET = [
  `ios${OLDEST.safari_ios}`,
  `safari${OLDEST.safari}`,
  `chrome${OLDEST.chrome}`,
  `firefox${OLDEST.firefox}`,
];
