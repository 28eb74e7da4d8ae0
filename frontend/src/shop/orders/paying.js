// Asking the shop for a way to pay, and handing the buyer over to the provider.

/** @import { NewPayment, Payment, WechatParameters } from '#api' */
import { api, refused } from '../../lib/api.js';
import { sleep } from '../../lib/wait.js';

const SHORTEST_WAIT_MS = 1000;
const WAIT_FOR_WECHAT_MS = 10_000;

/**
 * Waits for the buyer's turn, if the provider makes them. The shop has reserved it, so the wait is
 * exact. The time to pay bounds the loop.
 * @param {string} id @param {NewPayment} body
 * @param {{ signal: AbortSignal, onWait: (ms: number) => void }} waiting
 */
export async function startPayment(id, body, { signal, onWait }) {
  for (;;) {
    try {
      return await api.post('/orders/{id}/payments', { id, body, signal });
    } catch (error) {
      if (!refused(error, 'unavailable') || error.problem.reason !== 'waiting_to_pay') throw error;
      const wait = Math.max(SHORTEST_WAIT_MS, error.retryAfterMs);
      onWait(wait);
      await sleep(wait, signal);
    }
  }
}

/** WeChat Pay refuses a visit with no Referer, which the shop sends to nobody else. @param {Payment} payment */
export function leaveFor({ method, action: { url } }) {
  if (method !== 'wechat_pay') return location.assign(url);
  Object.assign(document.createElement('a'), { href: url, referrerPolicy: 'origin' }).click();
}

/**
 * Opens WeChat's own cashier, and gives its last word: `ok`, `cancel` or another for a failure. WeChat
 * adds its bridge to a page some time after loading it.
 * @param {WechatParameters} parameters @returns {Promise<string | undefined>}
 */
export async function payInWechat(parameters) {
  const bridge = () => Object(window).WeixinJSBridge;
  if (!bridge()) {
    await new Promise((resolve) => {
      document.addEventListener('WeixinJSBridgeReady', resolve, { once: true });
      setTimeout(resolve, WAIT_FOR_WECHAT_MS);
    });
  }
  /** @type {{ err_msg?: string } | undefined} */
  const result =
    bridge() &&
    (await new Promise((resolve) => bridge().invoke('getBrandWCPayRequest', parameters, resolve)));
  return result?.err_msg?.split(':')[1];
}
