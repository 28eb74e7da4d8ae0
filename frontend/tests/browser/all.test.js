// One server and one browser serve all the journeys. Pick one with --test-name-pattern.
import { after, describe } from 'node:test';
import { browser } from '../harness/browser.js';
import { server } from '../harness/shop.js';

/** The home page's come last, since they fill it. */
const JOURNEYS = [
  'sale',
  'intent',
  'interruptions',
  'clock',
  'line',
  'fair-start',
  'invitations',
  'entrants',
  'orders',
  'payments',
  'shipping',
  'accounts',
  'codes',
  'messages',
  'phones',
  'session',
  'console',
  'order-tools',
  'imports',
  'staff',
  'console-sales',
  'console-forms',
  'opening',
  'pages',
  'rehearsal',
  'engines',
  'home',
];

describe('in a browser', async () => {
  after(() => browser.close().finally(server.stop));
  for (const name of JOURNEYS) {
    await import(`./${name}.js`);
  }
});
