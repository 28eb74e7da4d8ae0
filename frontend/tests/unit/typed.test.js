import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseMoney, parseTime, typedMoney, typedTime } from '../../src/admin/ui/parse.js';
import { formatMoney } from '../../src/lib/money.js';

test('a price is read as people type it, or the fault is named', () => {
  /** @type {[string, number | string, ...string[]][]} */
  const cases = [
    [
      'USD',
      129950,
      '1299.5',
      '1,299.50',
      ' $1 299.50 ',
      '1.299,50',
      '1299,5',
      "1'299.50",
      '1299.50 usd',
    ],
    ['CNY', 129950, '￥１２９９．５', '1299。5', '1，299.5元', 'RMB 1299.500'],
    ['USD', 129900, '1,299', '1299.', '1299'],
    ['USD', 50, '.5', '0,50', '0.500'],
    ['USD', 1999, '19.99'],
    ['INR', 12999900, '1,29,999'],
    ['JPY', 1299, '1,299', '¥1299.00', '1299円'],
    ['KWD', 1299, '1.299'],
    ['IDR', 129900000, '1.299.000'],
    ['USD', 'ambiguous', '1.299', '1.000'],
    ['KWD', 'ambiguous', '1,299'],
    ['USD', 'decimals', '0.125', '1299.999'],
    ['JPY', 'decimals', '12.5'],
    ['USD', 'large', '10000000000.01'],
    ['USD', 'unreadable', '', '.', '-5', '€5', '1e3', '5k', '1,2,3', '1.2.3', '12..5'],
  ];
  for (const [currency, expected, ...texts] of cases) {
    for (const text of texts)
      assert.equal(parseMoney(text, currency), expected, `${text} in ${currency}`);
  }
});

test('every amount survives being shown and typed back', () => {
  let seed = 1;
  for (let round = 0; round < 600; round++) {
    seed = (seed * 48271) % 2147483647;
    const minor = (seed * 401) % 10 ** (1 + (round % 12));
    for (const currency of ['USD', 'CNY', 'JPY', 'IQD', 'CLF']) {
      assert.equal(
        parseMoney(typedMoney(minor, currency), currency),
        minor,
        `${minor} ${currency}`,
      );
    }
    assert.equal(parseMoney(formatMoney(minor, 'USD', 'en'), 'USD'), minor);
  }
});

test('amounts follow ISO 4217 where Intl has other decimals', () => {
  assert.match(formatMoney(1500, 'IQD', 'en'), /\s1\.500$/);
  assert.match(formatMoney(150000, 'IDR', 'en'), /\s1,500$/);
  assert.equal(formatMoney(1500, 'JPY', 'en'), '¥1,500');
});

test('a time is read in the device’s zone, unless its clocks skip it', () => {
  process.env.TZ = 'America/New_York';
  assert.equal(parseTime('2030-07-01T12:00'), '2030-07-01T16:00:00.000Z');
  assert.equal(typedTime('2030-01-01T17:00:30Z'), '2030-01-01T12:00:30');
  assert.equal(parseTime('2030-03-10T02:30'), undefined);
  assert.equal(parseTime(''), undefined);
});
