// One server and one browser serve all the journeys. Pick one with --test-name-pattern.
import { after, describe } from 'node:test';
import { browser } from '../harness/browser.js';
import { server } from '../harness/shop.js';

describe('in a browser', async () => {
  after(() => browser.close().finally(server.stop));
  for (const name of [
    'sale',
    'interruptions',
    'clock',
    'line',
    'accounts',
    'console',
    'pages',
    'engines',
  ]) {
    await import(`./${name}.js`);
  }
});
