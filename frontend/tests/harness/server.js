// A real shop for the tests: `flashsale up --demo` in a temporary folder.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Long enough for a loaded machine. Only a failing test waits this long, so it can be shortened. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

const inRepository = (/** @type {string} */ path) =>
  fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const binary = process.env.FLASHSALE_BIN ?? inRepository('target/debug/flashsale');

/** @param {string} program @param {string[]} args */
async function run(program, args, input = '') {
  const running = promisify(execFile)(program, args);
  if (input) running.child.stdin?.end(input);
  return (await running).stdout.trim();
}

const psqlPath = async () => join(await run(inRepository('scripts/postgres-bin'), []), 'psql');

/** @template T @param {string} what @param {() => T | Promise<T>} look @returns {Promise<NonNullable<T>>} */
export async function eventually(what, look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting for ${what}`);
}

/** The report of `flashsale bench`, which starts servers of its own. @param {string} flags */
export const rehearse = async (flags) =>
  JSON.parse(await run(binary, ['bench', '--json', ...flags.split(' ')]));

/** `flashsale up` on an empty data folder. @param {string[]} flags @param {Record<string, string>} settings */
export async function startUp(flags, settings) {
  const folder = await mkdtemp(join(tmpdir(), 'flashsale-pages-'));
  // Under root, PostgreSQL runs as another user, who must be able to pass through.
  await chmod(folder, 0o711);
  const dataDir = ['--data-dir', join(folder, 'data')];
  // The developer's own settings must not point these commands at another shop.
  for (const name of Object.keys(process.env))
    if (name.startsWith('FLASHSALE_')) delete process.env[name];
  const child = spawn(binary, ['up', ...flags, ...dataDir, '--listen', '127.0.0.1:0'], {
    env: { ...process.env, ...settings },
  });
  process.once('exit', () => child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
  }
  const origin = await eventually('the server', () => {
    if (child.exitCode !== null) throw new Error(output);
    return output.match(/Listening on (\S+)\n/)?.[1];
  });
  async function stop() {
    if (child.kill()) await once(child, 'exit');
    await rm(folder, { recursive: true });
  }
  return { origin, folder, dataDir, output: () => output, stop };
}

/** The demo, with an owner and an API token. @param {Record<string, string>} settings */
export async function startServer(settings) {
  const { origin, folder, dataDir, output, stop } = await startUp(['--demo'], settings);
  const urls = JSON.parse(await readFile(join(folder, 'data/urls.json'), 'utf8'));
  const admin = { login: 'merchant@example.com', password: 'the merchant’s password' };
  await run(
    binary,
    ['admin', 'create', admin.login, '--role', 'owner', ...dataDir],
    `${admin.password}\n`,
  );
  const token = await run(binary, ['admin', 'token', ...dataDir]);

  return {
    origin,
    admin,
    token,
    /** Under `--demo`, this includes the messages sent to buyers. */
    output,
    stop,

    /** Reads the answer where the server keeps it. @param {string} challengeId */
    async answerTo(challengeId) {
      const redis = (/** @type {string[]} */ ...args) =>
        run('redis-cli', [
          '--no-auth-warning',
          '-u',
          urls.redis.replace('//:', '//default:'),
          ...args,
        ]);
      return redis('get', await redis('keys', `*${challengeId}*`));
    },

    /** For states that only the passing of days or a provider can bring about. @param {string} statement */
    sql: async (statement) => run(await psqlPath(), ['-XqAt', '-c', statement, urls.database]),

    /** Holds a sale's row lock, so that its purchases stay queued until this is released. @param {string} saleId */
    async lockSale(saleId) {
      const psql = spawn(await psqlPath(), ['-XqAt', urls.database]);
      psql.stdin.write(`begin; select id from sales where id = '${saleId}' for no key update;\n`);
      await once(psql.stdout, 'data');
      return () => void psql.stdin.end();
    },
  };
}
