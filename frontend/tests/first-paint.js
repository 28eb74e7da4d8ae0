// Measures a cold load of the demo's pages on a slow phone: `npm run first-paint`.
import { browser, visitor } from './harness/browser.js';
import { merchant, ok, server } from './harness/shop.js';

const RUNS = 5;
/** Lighthouse's "slow 4G" phone. */
const NETWORK = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 93_750,
};
const CPU_SLOWDOWN = 4;

/** Runs in the page. Its first contentful paint is the header's logo, so the content is timed too. */
function watchForContent() {
  const observer = new MutationObserver(() => {
    if (!document.querySelector('h1')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark('content')));
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** @param {string} path */
async function measure(path) {
  const page = await visitor({ after() {} }, undefined, { isMobile: true });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', NETWORK);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN });
  await page.addInitScript(watchForContent);
  await page.goto(path, { waitUntil: 'networkidle' });
  const times = await page.evaluate(() =>
    ['first-contentful-paint', 'content'].map(
      (name) => performance.getEntriesByName(name)[0]?.startTime ?? NaN,
    ),
  );
  await page.context().close();
  return times;
}

try {
  const [sale] = (await ok(merchant.GET('/home'))).sales;
  for (const [name, path] of Object.entries({ home: '/', sale: `/sales/${sale?.id}` })) {
    /** @type {number[][]} */
    const runs = [];
    while (runs.length < RUNS) runs.push(await measure(path));
    const [paint, content] = [0, 1].map((column) => {
      const sorted = runs.map((run) => Math.round(run[column] ?? NaN)).sort((a, b) => a - b);
      return `${sorted[RUNS >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`;
    });
    console.log(`${name}: first contentful paint ${paint}, content shown ${content}`);
  }
} finally {
  await browser.close().finally(server.stop);
}
