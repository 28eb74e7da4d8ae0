/** @import { Account } from '#api' */
import { useState } from 'preact/hooks';
import { refused } from '../../lib/api.js';
import { t } from '../../lib/i18n.js';
import { SignInAgain } from '../../ui/sign-in.jsx';

/**
 * For changes that need a recent sign-in. If one is refused for that, `freshly` asks for a sign-in
 * and sends it again. Draw `dialog` outside any form.
 * @param {Account} account
 */
export function useFreshSignIn(account) {
  const [waiting, setWaiting] = useState(
    /** @type {{ resolve: (signedIn: boolean) => void } | undefined} */ (undefined),
  );
  /** @template T @param {() => Promise<T>} change */
  async function freshly(change) {
    try {
      return await change();
    } catch (error) {
      if (!refused(error, 'forbidden') || error.problem.reason !== 'sign_in_again') throw error;
      const signedIn = await new Promise((resolve) => setWaiting({ resolve }));
      setWaiting(undefined);
      if (!signedIn) throw error;
      return change();
    }
  }
  const dialog = waiting && (
    <SignInAgain
      account={account}
      title={t('fresh.title')}
      text={t('fresh.text', { login: account.login_display ?? '' })}
      onSignedIn={() => waiting.resolve(true)}
      onClose={() => waiting.resolve(false)}
    />
  );
  return { freshly, dialog };
}
