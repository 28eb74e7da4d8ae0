/** @import { Purchase, Sale } from '#api' */
import { api, persist } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { jitter, sleep } from '../../lib/wait.js';
import { button, notice } from '../../ui/parts.js';
import { recompute } from './recompute.js';

const PAGE_SIZE = 500;

/** @param {string} id @param {AbortSignal} signal @param {(count: number) => void} onProgress */
async function* entriesOf(id, signal, onProgress) {
  /** @type {{ limit: number, cursor?: string }} */
  const query = { limit: PAGE_SIZE };
  do {
    const read = () => api.get('/sales/{id}/draw/entries', { id, query, signal });
    const page = await persist(read, { signal });
    yield page.items;
    onProgress(page.items.at(-1)?.rank ?? 0);
    query.cursor = page.next_cursor;
  } while (query.cursor);
}

/** The seed may be a moment behind the news that the draw was held. @param {Sale} sale @param {AbortSignal} signal */
async function readDraw({ id, drawn_at }, signal) {
  for (;;) {
    const draw = await persist(() => api.get('/sales/{id}/draw', { id, signal }), { signal });
    if (draw.seed || !drawn_at) return draw;
    await sleep(jitter(2000), signal);
  }
}

/** Explains a draw, and lets anyone check it. @param {Sale} sale @param {Purchase | undefined} purchase @param {AbortSignal} signal */
export async function drawCard(sale, purchase, signal) {
  const { commitment, seed } = await readDraw(sale, signal);
  const [progress, outcome] = [h('p.hint'), h('div', { role: 'status' })];

  /** @param {string} seed */
  async function check(seed) {
    if (!crypto.subtle) return fill(outcome, notice('warn', t('draw.needsHttps')));
    fill(outcome);
    const pages = entriesOf(sale.id, signal, (count) =>
      fill(progress, t('draw.progress', { count })),
    );
    const { fault, count, rank } = await recompute({ commitment, seed }, pages, purchase?.id);
    const verdict = fault ? t(`draw.fault.${fault}`, { count }) : t('draw.sound', { count });
    fill(progress);
    fill(
      outcome,
      notice(fault ? 'hot' : 'good', h('p', verdict), rank && h('p', t('draw.rank', { rank }))),
    );
  }

  /** @param {string} name @param {string} value */
  const digest = (name, value) =>
    h('div.stack.tight', h('h3.small', name), h('code.digest', value));
  return h(
    'section.part.stack',
    h('h2', t('draw.title')),
    h('p.prose', t('draw.how')),
    digest(t('draw.commitment'), commitment),
    seed && [digest(t('draw.seed'), seed), button(t('draw.check'), () => check(seed))],
    progress,
    outcome,
    h('p.hint', t('draw.proof')),
  );
}
