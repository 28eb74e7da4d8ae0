import assert from 'node:assert/strict';
import { test } from 'node:test';
import { lapsesAtNight } from '../../src/admin/sales/night.js';

test('a time to pay that ends while the shop sleeps is warned of', () => {
  for (const [clock, hours, warned] of /** @type {const} */ ([
    ['10:00', 6, false],
    ['16:00', 6, false],
    ['16:01', 6, true],
    ['20:00', 6, true],
    ['02:30', 6, true],
    ['03:00', 6, false],
    ['08:00', 0.25, false],
    ['20:00', 14, false],
    ['23:00', 24, false],
  ])) {
    const drawAt = Date.parse(`2030-01-31T${clock}:00+08:00`);
    assert.equal(lapsesAtNight(drawAt, 3600 * hours, 'Asia/Shanghai'), warned, clock);
  }
  const evening = Date.parse('2030-01-31T20:00:00+08:00');
  assert.equal(lapsesAtNight(evening, 21_600, 'Europe/London'), false);
  assert.equal(lapsesAtNight(Number.NaN, 21_600, 'UTC'), false);
});
