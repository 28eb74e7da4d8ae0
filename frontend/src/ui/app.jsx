// The frame that both apps share around the present view.

/** @import { Child } from '#types' */
import { Fragment, render } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { t } from '../lib/i18n.js';
import { recall, shown } from '../lib/router.js';
import { knownShop, shop } from '../lib/session.js';
import { Questions } from './dialog.jsx';
import { useStore } from './hooks.js';
import { Messages } from './messages.jsx';
import { Loading } from './parts.jsx';
import { EndedSession } from './sign-in.jsx';

const mainHeading = () => document.querySelector('h1');

function Main() {
  const { visit, content } = useStore(shown);
  useLayoutEffect(() => {
    if (!content) return;
    scrollTo(0, recall().scroll ?? 0);
    // A screen reader learns of the new view from the move of focus.
    mainHeading()?.setAttribute('tabindex', '-1');
    if (visit > 1) mainHeading()?.focus({ preventScroll: true });
  }, [visit, !content]);
  return (
    <main id="main" tabIndex={-1}>
      <Fragment key={visit}>{content ?? <Loading />}</Fragment>
    </main>
  );
}

/** @param {{ header: Child, footer?: Child, title: (heading: string, shopName: string) => string }} app */
export async function showApp({ header, footer, title }) {
  const root = /** @type {HTMLElement} */ (document.getElementById('app'));
  root.replaceChildren();
  render(
    <>
      <button
        type="button"
        class="skip button"
        onClick={() => document.querySelector('main')?.focus()}
      >
        {t('skip')}
      </button>
      {header}
      <EndedSession />
      <Main />
      {footer}
      <Questions />
      <Messages />
    </>,
    root,
  );

  // The tab's title follows the heading, which can change while a view is open.
  const first = await shop;
  function retitle() {
    const text = title(mainHeading()?.textContent ?? '', (knownShop.get() ?? first).name);
    if (document.title !== text) document.title = text;
  }
  new MutationObserver(retitle).observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
  });
  retitle();
}
