// Writes public/, which the server embeds, from src/. With --check it only reports what differs.
//
// Each app is one script and one style sheet, with both languages inside. A page that has loaded
// therefore never waits for another file, and keeps working when the server is upgraded.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { TARGET } from './browsers.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const folder = join(root, 'public');
const read = (/** @type {string} */ path) => readFile(join(root, path), 'utf8');

/**
 * A Chinese catalogue takes its keys from the English one, which lies too far away for gzip to find.
 * @type {import('esbuild').Plugin}
 */
const sharedKeys = {
  name: 'shared-keys',
  setup: (bundler) =>
    bundler.onLoad({ filter: /locales.zh-CN./ }, async ({ path }) => {
      const [english, chinese] = await Promise.all(
        [join(path, '../../en', basename(path)), path].map(
          async (file) => (await import(pathToFileURL(file).href)).default,
        ),
      );
      const texts = JSON.stringify(Object.keys(english).map((key) => chinese[key]));
      return {
        contents: `import english from '../en/${basename(path)}';
          const texts = ${texts};
          export default Object.fromEntries(Object.keys(english).map((key, n) => [key, texts[n]]));`,
      };
    }),
};

/** @returns {Promise<Map<string, string>>} the text of each file, by its name */
async function generate() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['shop', 'admin'].flatMap((app) => [
      { in: `./src/${app}/main`, out: app },
      { in: `./src/styles/${app}.css`, out: app },
    ]),
    outdir: folder,
    write: false,
    bundle: true,
    minify: true,
    format: 'iife',
    charset: 'utf8',
    target: TARGET,
    plugins: [sharedKeys],
    loader: { '.svg': 'dataurl' },
    banner: { js: '/*! Includes Preact: see licenses.txt beside this file. */' },
    // esbuild cannot lower these, and by default lets them through.
    logOverride: { 'unsupported-regexp': 'error', 'unsupported-css-nesting': 'error' },
  });
  const files = new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
  const icon = `data:image/svg+xml,${encodeURIComponent((await read('src/favicon.svg')).trim())}`;
  for (const page of ['index.html', 'admin.html']) {
    files.set(page, (await read(`src/${page}`)).replace('favicon.svg', icon));
  }
  return files.set('licenses.txt', `Preact\n\n${await read('node_modules/preact/LICENSE')}`);
}

/** @param {Map<string, string>} files */
async function check(files) {
  for (const name of new Set([...files.keys(), ...(await readdir(folder))])) {
    if (files.get(name) === (await read(`public/${name}`).catch(() => undefined))) continue;
    console.error(`public/${name} does not match src/. Run: make bundle`);
    process.exitCode = 1;
  }
}

/** @param {Map<string, string>} files */
async function write(files) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const [name, text] of files) await writeFile(join(folder, name), text);
}

await (process.argv.includes('--check') ? check : write)(await generate());
