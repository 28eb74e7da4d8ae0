// The storefront's ways in.

/** @import { Locator, Page } from 'playwright-core' */
import { fillIn, press } from './browser.js';
import { eventually } from './server.js';
import { server } from './shop.js';

export const LOGIN = 'Mobile number or e-mail';

/** Presses the button, and gives the code that the demo prints. @param {Page | Locator} within @param {string} login as it is stored */
export async function askForCode(within, login, button = 'Send me a code') {
  const start = server.output().length;
  await press(within, button);
  const printed = () =>
    server
      .output()
      .slice(start)
      .split(login)[1]
      ?.match(/\b(\d{6}|\d{10})\b/)?.[0];
  return eventually('a code', printed);
}

/** From the sign-in page. @param {Page} page @param {string} login */
export async function signInWithCode(page, login) {
  await fillIn(page, { [LOGIN]: login });
  await fillIn(page, { Code: await askForCode(page, login) });
  await press(page, 'Sign in');
}

/** From the sign-in page. @param {Page} page @param {{ login: string, password: string }} user */
export async function signInWithPassword(page, { login, password }) {
  await press(page, 'Use a password instead');
  await fillIn(page, { Password: password, [LOGIN]: login });
  await press(page, 'Sign in');
}
