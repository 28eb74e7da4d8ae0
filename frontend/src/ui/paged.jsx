/** @import { Child } from '#types' */
/** @import { List } from '../lib/pages.js' */
import { t } from '../lib/i18n.js';
import { withNextPage } from '../lib/pages.js';
import { remember } from '../lib/router.js';
import { useStateFrom } from './hooks.js';
import { Button } from './parts.jsx';

/**
 * Draws the items of a list from `loadList`, and the button that adds its next page.
 * @template Item @param {{ list: List<Item>, children: (items: Item[], hasMore: boolean) => Child }} props
 */
export function Paged({ list: first, children: draw }) {
  const [list, setList] = useStateFrom(first);
  async function showMore() {
    remember({ pages: list.pages + 1 });
    setList(await withNextPage(list));
  }
  return (
    <>
      {draw(list.items, !!list.cursor)}
      {list.cursor && (
        <div class="row">
          <Button action={showMore}>{t('more')}</Button>
        </div>
      )}
    </>
  );
}
