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

for (const name of ['shop', 'admin']) {
  test(`the Chinese ${name} catalogue has the English one’s keys and placeholders`, async () => {
    const [english, chinese] = [await catalogue('en', name), await catalogue('zh-CN', name)];
    assert.deepEqual(placeholders(chinese), placeholders(english));
  });
}

test('every error code in openapi.yaml has a message', async () => {
  const spec = readFileSync(new URL('../../../openapi.yaml', import.meta.url), 'utf8');
  /** @type {string[]} */
  const codes = spec.match(/^ {4}ErrorCode:.*?enum:\n((?: +- \w+\n)+)/ms)?.[1]?.match(/\w+/g) ?? [];
  assert.ok(codes.includes('sold_out'));
  const messages = await catalogue('en', 'shop');
  assert.deepEqual(
    codes.filter((code) => !messages[`error.${code}`]),
    [],
  );
});
