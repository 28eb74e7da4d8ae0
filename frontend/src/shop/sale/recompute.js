// Checks a draw against its public data, holding one page of entries at a time.

/** @import { DrawEntry } from '#api' */

/** @param {string} text */
async function sha256(text) {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/**
 * @param {{ commitment: string, seed: string }} draw
 * @param {AsyncIterable<DrawEntry[]> | Iterable<DrawEntry[]>} pages in the order of their ranks
 * @param {string[]} [purchaseIds] whose ranks are wanted
 * @returns {Promise<{ fault?: 'seed' | 'order', count: number, ranks?: number[], excluded?: DrawEntry[] }>}
 */
export async function recompute({ commitment, seed }, pages, purchaseIds = []) {
  if ((await sha256(seed)) !== commitment) return { fault: 'seed', count: 0 };
  let [count, previous] = [0, ''];
  const ranks = [];
  const excluded = [];
  for await (const entries of pages) {
    const hashes = await Promise.all(
      entries.map((entry) => sha256(`${seed}:${entry.purchase_id}`)),
    );
    for (const [place, hash] of hashes.entries()) {
      const entry = entries[place];
      if (entry?.rank !== ++count || hash <= previous) return { fault: 'order', count };
      if (purchaseIds.includes(entry.purchase_id)) ranks.push(count);
      if (entry.excluded) excluded.push(entry);
      previous = hash;
    }
  }
  return { count, ranks, excluded };
}
