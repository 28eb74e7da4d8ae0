import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { scriptFaults, styleFaults } from '../../tools/baseline.js';

/** @param {string[]} faults */
const features = (faults) => faults.map((fault) => fault.match(/(\S+) is missing/)?.[1]);

test('the lint finds script APIs that are newer than the oldest browsers', (t) => {
  const folder = mkdtempSync(join(tmpdir(), 'flashsale-baseline-'));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'sample.js');
  writeFileSync(
    path,
    `AbortSignal.any([]); URL.canParse(''); [1].toSorted(); Object.groupBy([], String);
     document.querySelector('p')?.checkVisibility(); const { ariaBusy } = document.body;
     requestIdleCallback(String); new Intl.Segmenter();
     [1].at(0); structuredClone(1); document.createElement('dialog').showModal();`,
  );
  const program = ts.createProgram([path], {
    allowJs: true,
    target: ts.ScriptTarget.ESNext,
    types: [],
  });
  const file = /** @type {ts.SourceFile} */ (program.getSourceFile(path));
  assert.deepEqual(features(scriptFaults(program, file)), [
    'api.AbortSignal.any_static',
    'api.URL.canParse_static',
    'javascript.builtins.Array.toSorted',
    'javascript.builtins.Object.groupBy',
    'api.Element.checkVisibility',
    'api.Element.ariaBusy',
    'api.Window.requestIdleCallback',
    'javascript.builtins.Intl.Segmenter',
  ]);
});

test('the lint finds CSS that is newer than the oldest browsers', () => {
  const css = `a:has(b) { color: light-dark(red, blue); --a: color-mix(in srgb, red, blue) }
    @container (width > 1px) { a { text-wrap: balance; grid-template-rows: subgrid; top: 1lh } }
    a:focus-visible { aspect-ratio: 4 / 3; width: clamp(1px, 2vw, 3px) }`;
  assert.deepEqual(features(styleFaults(css)), [
    'css.selectors.has',
    'css.types.color.light-dark',
    'css.types.color.color-mix',
    'css.at-rules.container',
    'css.properties.text-wrap.balance',
    'css.properties.grid-template-rows.subgrid',
    'css.types.length.lh',
  ]);
});
