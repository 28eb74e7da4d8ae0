// The purchase flow against a scripted API, for the failures that a real server cannot be made to
// have on cue. The browser tests run it against the real one.

/** @import { Standing } from '../../src/shop/sale/standing.js' */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Refusal } from '../../src/lib/api.js';
import { backoff } from '../../src/lib/wait.js';
import { purchaseFlow } from '../../src/shop/sale/flow.js';

const [PASS, BUY] = ['/sales/{id}/passes', '/sales/{id}/buy/{pass}'];
const [POLL, LIST, ORDER] = ['/purchases/{id}', '/purchases', '/orders/{id}'];
const queued = { id: 'p1', status: 'queued' };
const won = { id: 'p1', status: 'won', order_id: 'o1' };
const lost = { id: 'p1', status: 'lost', reason: 'sold_out' };
const paid = { id: 'o1', status: 'paid' };

/**
 * Opens the page and plays the script. With nothing `stored`, the buyer has no purchases at first.
 * @param {[path: string, answer: object][]} script @param {string | null} [stored]
 */
async function play(script, stored = null) {
  if (!stored) script.unshift([LIST, { items: [] }]);
  const seen = {
    /** @type {any[]} */ requests: [],
    /** @type {number[]} */ pauses: [],
    /** @type {Standing[]} */ standings: [],
  };
  /** @param {string} path @param {object} options */
  async function call(path, options) {
    const [expected, answer] = script.shift() ?? [];
    assert.equal(path, expected);
    seen.requests.push({ ...options, stored });
    if (answer instanceof Error) throw answer;
    return answer;
  }
  const flow = purchaseFlow({
    saleId: 's1',
    api: /** @type {any} */ ({ get: call, post: call, delete: call }),
    storedTry: {
      get: () => stored,
      set(pass) {
        stored = pass;
      },
    },
    waitInLine: () => 5000,
    now: Date.now,
    pause: async (ms) => void seen.pauses.push(ms),
    signal: new AbortController().signal,
    onChange: (standing) => seen.standings.push(standing),
  });
  function outcome() {
    assert.deepEqual(script, []);
    assert.equal(stored, null);
    const { purchases = [], refusal, interrupted } = seen.standings.at(-1) ?? {};
    const trouble = refusal instanceof Refusal ? refusal.code : refusal;
    return [
      purchases.map(({ status }) => status).join() || undefined,
      interrupted ? 'interrupted' : trouble,
    ];
  }
  await flow.refresh();
  seen.requests.length = 0;
  return { flow, outcome, ...seen };
}

test('a double tap asks for one pass', async () => {
  const { flow, outcome } = await play([
    [PASS, { pass: 'a' }],
    [BUY, queued],
    [POLL, won],
    [ORDER, paid],
  ]);
  await Promise.all([flow.buy({}), flow.buy({}), flow.refresh()]);
  assert.deepEqual(outcome(), ['won', undefined]);
});

test('after a win, another press does nothing until the buyer asks to buy again', async () => {
  const { flow, outcome, requests } = await play([
    [PASS, { pass: 'a' }],
    [BUY, won],
    [ORDER, paid],
    [PASS, { pass: 'b' }],
    [BUY, { id: 'p2', status: 'won', order_id: 'o2' }],
    [ORDER, paid],
  ]);
  await flow.buy({});
  await flow.buy({});
  assert.equal(requests.length, 3);
  flow.buyAgain();
  await flow.buy({});
  await flow.buy({});
  assert.deepEqual(outcome(), ['won,won', undefined]);
});

test('a challenge is spent by a pass or a wrong answer, and by no other refusal', async () => {
  const { flow, standings } = await play([
    [PASS, new Refusal('price_changed')],
    [PASS, new Refusal('wrong_answer')],
    [PASS, { pass: 'a' }],
    [BUY, new Refusal('sold_out')],
  ]);
  for (const spent of [0, 1, 2]) {
    await flow.buy({});
    assert.equal(standings.at(-1)?.challengesSpent, spent);
  }
});

test('lost answers repeat the same key and the same pass, stored before it is sent', async () => {
  const { flow, outcome, requests } = await play([
    [PASS, new Refusal('offline')],
    [PASS, { pass: 'a' }],
    [BUY, new Refusal('offline')],
    [BUY, lost],
  ]);
  await flow.buy({});
  assert.deepEqual(outcome(), ['lost', undefined]);
  assert.ok(requests[0].idempotencyKey);
  assert.equal(requests[0].idempotencyKey, requests[1].idempotencyKey);
  assert.deepEqual(
    requests.slice(2).map(({ pass, stored }) => pass + stored),
    ['aa', 'aa'],
  );
});

test('429 and 503 are waited out for at least as long as the server asks', async () => {
  const { flow, outcome, pauses, standings } = await play([
    [PASS, { pass: 'a' }],
    [BUY, new Refusal('rate_limited', {}, 4000)],
    [BUY, new Refusal('unavailable', {}, 9000)],
    [BUY, lost],
  ]);
  await flow.buy({});
  assert.deepEqual(outcome(), ['lost', undefined]);
  assert.deepEqual(
    pauses.map((ms, n) => ms > (n ? 9000 : 4000)),
    [true, true],
  );
  assert.ok(standings.some(({ retrying }) => retrying));
  assert.ok(!standings.at(-1)?.retrying);
});

test('pauses grow to a ceiling, and differ from page to page', () => {
  const pauses = (/** @type {number} */ failures) =>
    Array.from({ length: 200 }, () => backoff(failures));
  assert.ok(Math.max(...pauses(1)) < Math.min(...pauses(4)));
  assert.ok(Math.max(...pauses(5000)) < 30_000);
  assert.ok(new Set(pauses(1).map(Math.round)).size > 50);
});

test('a 404 after the 202 is not a verdict', async () => {
  const { flow, outcome } = await play([
    [PASS, { pass: 'a' }],
    [BUY, queued],
    [POLL, new Refusal('not_found')],
    [POLL, lost],
  ]);
  await flow.buy({});
  assert.deepEqual(outcome(), ['lost', undefined]);
});

test('a reload sends the stored pass again, or says that the try came to nothing', async () => {
  const fresh = await play(
    [
      [BUY, won],
      [LIST, { items: [won] }],
      [ORDER, paid],
    ],
    'a',
  );
  assert.deepEqual(fresh.outcome(), ['won', undefined]);

  const stale = await play(
    [
      [BUY, new Refusal('pass_expired')],
      [LIST, { items: [] }],
    ],
    'a',
  );
  assert.deepEqual(stale.outcome(), [undefined, 'interrupted']);

  const withoutPass = await play([[LIST, { items: [] }]], 'asking');
  assert.deepEqual(withoutPass.outcome(), [undefined, 'interrupted']);
});

test('a press just ahead of the start, or whose pass died with a node, is repeated under a new key', async () => {
  const { flow, outcome, requests } = await play([
    [PASS, new Refusal('not_started')],
    [PASS, new Refusal('duplicate_request')],
    [PASS, new Refusal('sold_out')],
  ]);
  await flow.buy({});
  assert.deepEqual(outcome(), [undefined, 'sold_out']);
  assert.equal(new Set(requests.map(({ idempotencyKey }) => idempotencyKey)).size, 3);
});

test('being over the limit shows the win from another device', async () => {
  const extra = { id: 'p2', status: 'lost', reason: 'buyer_limit_reached' };
  const { flow, outcome } = await play([
    [PASS, new Refusal('buyer_limit_reached')],
    [LIST, { items: [extra, won] }],
    [ORDER, paid],
  ]);
  await flow.buy({});
  assert.deepEqual(outcome(), ['lost,won', 'buyer_limit_reached']);
});
