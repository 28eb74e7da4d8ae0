// The fake payment providers of the backend's tests.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Stripe is in test mode. @param {'stripe' | 'alipay' | 'wechat_pay'} method */
export async function startFake(method) {
  const keys = await mkdtemp(join(tmpdir(), 'flashsale-keys-'));
  const args =
    method === 'stripe'
      ? ['fake_stripe.mjs', 'sk_test_fake', 'whsec_fake']
      : [`fakes/${method}.mjs`, keys, 'key'];
  const child = spawn(process.execPath, args, {
    cwd: new URL('../../../backend/tests/money', import.meta.url),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  process.once('exit', () => child.kill());
  const origin = `${await once(child.stdout, 'data')}`.replace('Listening on', '').trim();

  /** `fakes/server.mjs` lists them. @param {string} name @param {object} body */
  async function control(name, body) {
    const request = { method: 'POST', body: JSON.stringify(body) };
    const response = await fetch(`${origin}/control/${name}`, request);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return {
    origin,
    control,
    settings: await control('settings', { origin }),
    stop: () => child.kill() && rm(keys, { recursive: true }),
  };
}
