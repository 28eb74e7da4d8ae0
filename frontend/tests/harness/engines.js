// Firefox and WebKitGTK as the system installs them, behind the few actions that a purchase needs.

/** @import { TestContext } from 'node:test' */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { findProgram } from './programs.js';
import { eventually, PATIENCE_MS } from './server.js';
import { server } from './shop.js';

/**
 * Elements are named by XPath, and each action waits for its element.
 * @typedef {object} Tab
 * @property {(url: string) => Promise<unknown>} open
 * @property {(xpath: string) => Promise<unknown>} find
 * @property {(xpath: string) => Promise<unknown>} click
 * @property {(xpath: string, text: string) => Promise<unknown>} type
 */

/** A search fails while one document replaces another, so it is repeated. @template T @param {string} xpath @param {() => Promise<T>} search */
const lookFor = (xpath, search) => eventually(xpath, () => search().catch(() => undefined));

/** @param {import('node:http').Server} listener */
async function listen(listener) {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return Number(Object(listener.address()).port);
}

/**
 * The shop behind a proxy that holds back files, and notes each challenge that passes through it.
 * @param {TestContext} test @param {Record<string, number>} delays in milliseconds, by how a path ends
 */
export async function slowShop(test, delays) {
  /** @type {string[]} */
  const challengeIds = [];
  const proxy = createServer(async (incoming, outgoing) => {
    const { url: path = '', method, headers } = incoming;
    await sleep(Object.entries(delays).find(([end]) => path.endsWith(end))?.[1] ?? 0);
    const onward = request(server.origin, { path, method, headers }, (answer) => {
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
      if (!path.endsWith('/challenges')) return;
      answer.on('data', (part) =>
        challengeIds.push(...(`${part}`.match(/(?<="id":")[^"]+/) ?? [])),
      );
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  test.after(() => proxy.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${await listen(proxy)}`, challengeIds };
}

/** @param {TestContext} test @returns {Promise<Tab>} */
export async function firefoxTab(test) {
  // Firefox calls its maker's services by itself. Loopback is never proxied, and the rest ends here.
  const deadEnd = createServer((_, response) => response.writeHead(403).end());
  const port = await listen(deadEnd);
  // Playwright drives only its own build of Firefox.
  const browser = await puppeteer.launch({
    browser: 'firefox',
    timeout: PATIENCE_MS,
    executablePath: findProgram('FIREFOX', [
      'firefox-esr',
      'firefox',
      '/Applications/Firefox.app/Contents/MacOS/firefox',
    ]),
    extraPrefsFirefox: {
      'network.proxy.type': 1,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
      'intl.accept_languages': 'en-US',
    },
  });
  test.after(() => browser.close().finally(() => deadEnd.close().closeAllConnections()));
  const page = await browser.newPage();
  await page.setViewport({ width: 390, height: 844 });
  const find = (/** @type {string} */ xpath) => lookFor(xpath, () => page.$(`xpath/${xpath}`));
  return {
    open: (url) => page.goto(url),
    find,
    async click(xpath) {
      const element = await find(xpath);
      if (!xpath.includes('/option')) return element.click();
      // Firefox's menus are not part of the page, so an option cannot be clicked.
      const value = await element.evaluate((option) => option.getAttribute('value') ?? '');
      return (await find(`${xpath}/..`)).select(value);
    },
    type: async (xpath, text) => (await find(xpath)).type(text),
  };
}

/** Starts WebKitGTK's WebDriver server on a display of its own. */
async function startWebKitDriver() {
  const screen = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const display = `${await once(screen.stdout, 'data')}`.trim();
  const probe = createServer();
  const port = await listen(probe);
  await once(probe.close(), 'close');
  const driver = spawn(findProgram('WEBKIT_DRIVER', ['WebKitWebDriver']), [`--port=${port}`], {
    env: { ...process.env, DISPLAY: `:${display}`, GDK_BACKEND: 'x11', LANGUAGE: 'en_US' },
    stdio: 'ignore',
  });
  const url = `http://127.0.0.1:${port}`;
  await eventually('the WebKit driver', () => fetch(`${url}/status`).catch(() => undefined));
  return { url, stop: () => [driver, screen].map((child) => child.kill()) };
}

/** @param {TestContext} test @returns {Promise<Tab>} */
export async function webKitTab(test) {
  const driver = await startWebKitDriver();
  let session = `${driver.url}/session`;
  test.after(() => fetch(session, { method: 'DELETE' }).finally(driver.stop));

  /** @param {string} path @param {object} body */
  async function command(path, body) {
    const response = await fetch(session + path, { method: 'POST', body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${path} ${JSON.stringify(body)}`);
    return value;
  }
  session += `/${(await command('', { capabilities: {} })).sessionId}`;
  /** @param {string} value */
  async function find(value) {
    const element = await lookFor(value, () => command('/element', { using: 'xpath', value }));
    return `/element/${Object.values(element)[0]}`;
  }
  return {
    open: (url) => command('/url', { url }),
    find,
    click: async (xpath) => command(`${await find(xpath)}/click`, {}),
    type: async (xpath, text) => command(`${await find(xpath)}/value`, { text }),
  };
}
