/** @import { DrawEntry, Purchase, Sale } from '#api' */
import { useState } from 'preact/hooks';
import { api, persist } from '../../lib/api.js';
import { t } from '../../lib/i18n.js';
import { takeLanded } from '../../lib/landing.js';
import { MAX_PAGE } from '../../lib/pages.js';
import { jitter, sleep } from '../../lib/wait.js';
import { useLoaded } from '../../ui/hooks.js';
import { Button, Notice } from '../../ui/parts.jsx';
import { recompute } from './recompute.js';

const MAX_PAGE_TRIES = 6;
const MAX_RANKS_SHOWN = 200;

/** @param {string} id @param {(count: number) => void} onProgress */
async function* entriesOf(id, onProgress) {
  /** @type {{ limit: number, cursor?: string }} */
  const query = { limit: MAX_PAGE };
  do {
    const read = () => api.get('/sales/{id}/draw/entries', { id, query });
    const page = await persist(read, { tries: MAX_PAGE_TRIES });
    yield page.items;
    onProgress(page.items.at(-1)?.rank ?? 0);
    query.cursor = page.next_cursor;
  } while (query.cursor);
}

/** The seed may be a moment behind the news that the draw was held. @param {Sale} sale @param {AbortSignal} signal */
async function readDraw({ id, drawn_at }, signal) {
  for (;;) {
    const draw = takeLanded(id, 'draw') ?? (await api.get('/sales/{id}/draw', { id, signal }));
    if (draw.seed || !drawn_at) return draw;
    await sleep(jitter(2000), signal);
  }
}

/** The ranks that the shop shut out, before the draw and after it. @param {{ entries: DrawEntry[] }} props */
const Exclusions = ({ entries }) => (
  <>
    {
      /** @type {const} */ (['before_draw', 'after_draw']).map((when) => {
        const ranks = entries.filter(({ excluded }) => excluded === when).map(({ rank }) => rank);
        const shown = ranks.slice(0, MAX_RANKS_SHOWN).join(', ');
        const more = ranks.length > MAX_RANKS_SHOWN ? '…' : '';
        const values = { count: ranks.length, ranks: shown + more };
        return ranks.length > 0 && <p>{t(`draw.excluded.${when}`, values)}</p>;
      })
    }
  </>
);

/** @param {{ saleId: string, commitment: string, seed: string, purchases: Purchase[] }} props */
function Check({ saleId, commitment, seed, purchases }) {
  const [checked, setChecked] = useState(0);
  const [result, setResult] = useState(
    /** @type {Awaited<ReturnType<typeof recompute>> | undefined} */ (undefined),
  );
  if (!crypto.subtle) return <Notice tone="warn">{t('draw.needsHttps')}</Notice>;

  async function check() {
    setResult(undefined);
    const own = purchases.map(({ id }) => id);
    const pages = entriesOf(saleId, setChecked);
    setResult(await recompute({ commitment, seed }, pages, own).finally(() => setChecked(0)));
  }
  return (
    <>
      <Button action={check}>{t('draw.check')}</Button>
      {checked > 0 && <p class="hint">{t('draw.progress', { count: checked })}</p>}
      <div role="status">
        {result && (
          <Notice tone={result.fault ? 'hot' : 'good'}>
            <p>
              {t(result.fault ? `draw.fault.${result.fault}` : 'draw.sound', {
                count: result.count,
              })}
            </p>
            {result.ranks?.map((rank) => (
              <p>{t('draw.rank', { rank })}</p>
            ))}
            <Exclusions entries={result.excluded ?? []} />
          </Notice>
        )}
      </div>
    </>
  );
}

/** @param {{ name: string, value: string }} props */
const Digest = ({ name, value }) => (
  <div class="stack tight">
    <h3 class="small">{name}</h3>
    <code class="digest">{value}</code>
  </div>
);

/** Explains a draw, and lets anyone check it. @param {{ sale: Sale, purchases: Purchase[] }} props */
export function DrawSection({ sale, purchases }) {
  const draw = useLoaded((signal) => readDraw(sale, signal), [sale.drawn_at]);
  const kind = sale.mode === 'fair_start' ? 'fairStart' : 'draw';
  return (
    <section class="part stack">
      <h2>{t(`${kind}.title`)}</h2>
      <p class="prose">{t(`${kind}.how`)}</p>
      {draw && <Digest name={t('draw.commitment')} value={draw.commitment} />}
      {draw?.seed && (
        <>
          <Digest name={t('draw.seed')} value={draw.seed} />
          <Check
            saleId={sale.id}
            commitment={draw.commitment}
            seed={draw.seed}
            purchases={purchases}
          />
        </>
      )}
      <p class="hint">{t('draw.proof')}</p>
    </section>
  );
}
