import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

/** @param {string} language @param {string} name @returns {Promise<Record<string, string>>} */
const catalogue = async (language, name) =>
  (await import(`../../src/locales/${language}/${name}.js`)).default;

/** @param {Record<string, string>} messages */
const placeholders = (messages) =>
  Object.entries(messages).map(([key, text]) => [
    key,
    !!text,
    ...new Set(text.match(/{\w+}/g)?.sort()),
  ]);

for (const name of [
  'shop',
  'admin',
  'admin-orders',
  'admin-payments',
  'admin-sales',
  'admin-staff',
]) {
  test(`the Chinese ${name} catalogue has the English one’s keys and placeholders`, async () => {
    const [english, chinese] = [await catalogue('en', name), await catalogue('zh-CN', name)];
    assert.deepEqual(placeholders(chinese), placeholders(english));
  });
}

const spec = readFileSync(new URL('../../../openapi.yaml', import.meta.url), 'utf8');
const PREFIXES = {
  ErrorCode: 'error',
  ErrorReason: 'reason',
  FieldErrorCode: 'field',
  LossReason: 'lost',
};

for (const [schema, prefix] of Object.entries(PREFIXES)) {
  test(`every ${schema} in openapi.yaml has a message`, async () => {
    const list = new RegExp(`^ {4}${schema}:.*?enum:\\n((?: +- \\w+\\n)+)`, 'ms');
    const values = spec.match(list)?.[1]?.match(/\w+/g) ?? [];
    assert.ok(values.length > 3);
    // What only an administrator can be told is in the console's catalogue.
    const messages = { ...(await catalogue('en', 'shop')), ...(await catalogue('en', 'admin')) };
    assert.deepEqual(
      [...values].filter((value) => !messages[`${prefix}.${value}`]),
      [],
    );
  });
}

test('every operation that the activity log records has a message', async () => {
  const logged = spec.split(/^ {2}(?=\/)/m).flatMap((path) => {
    if (!/^\/(admin\/|me\/second-factor)/.test(path)) return [];
    return [...path.matchAll(/^ {4}(get|post|put|patch|delete):.*?operationId: (\w+)/gms)]
      .filter(([, method, name]) => method !== 'get' || name?.startsWith('export'))
      .map(([, , name]) => name);
  });
  const messages = await catalogue('en', 'admin-staff');
  assert.deepEqual(
    logged.filter((name) => !messages[`operation.${name}`]),
    ['previewMarkdown', 'createBuyerSessions'],
  );
});
