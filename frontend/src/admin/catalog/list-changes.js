// Changes to one of the home page's lists. Each is made to the list as it now stands, which another
// tab may have changed, and does nothing more when it is made again after a lost answer.

/** A product is known by its id, and anything else by its text. @param {object} item */
const identityOf = (item) =>
  'id' in item
    ? item.id
    : JSON.stringify(
        Object.entries(item)
          .map(([name, text]) => [name, text?.trim()])
          .filter(([, text]) => text)
          .sort(),
      );

/** @param {object[]} items @param {object} item */
const placeOf = (items, item) => items.findIndex((it) => identityOf(it) === identityOf(item));

/** @template {object} Item @param {Item[]} items @param {Item} item */
export function without(items, item) {
  const place = placeOf(items, item);
  return items.filter((_, other) => other !== place);
}

/**
 * Puts `item` in the place of `old`, or at the end. Nothing, if `old` is no longer in the list.
 * @template {object} Item @param {Item[]} items @param {Item} item @param {Item} [old]
 */
export function withItem(items, item, old) {
  const place = old ? placeOf(items, old) : -1;
  if (place >= 0) return items.map((it, other) => (other === place ? item : it));
  if (placeOf(items, item) >= 0) return items;
  return old ? undefined : [...items, item];
}

/** @template {object} Item @param {Item[]} items @param {Item} item @param {Item} next */
export function movedBefore(items, item, next) {
  const [from, to] = [placeOf(items, item), placeOf(items, next)];
  if (from < 0 || to < 0) return undefined;
  if (from < to) return items;
  return [...items.slice(0, to), item, ...without(items.slice(to), item)];
}
