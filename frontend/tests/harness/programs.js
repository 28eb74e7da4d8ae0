import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** @param {string} variable that may hold its path @param {string[]} names on PATH, or whole paths */
export function findProgram(variable, names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = [
    process.env[variable] ?? '',
    ...names.flatMap((name) => folders.map((folder) => resolve(folder, name))),
  ].find(existsSync);
  assert.ok(path, `put ${names[0]} on PATH, or its path in ${variable}`);
  return path;
}
