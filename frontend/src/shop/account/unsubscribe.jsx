/** @import { View } from '#types' */
import { useState } from 'preact/hooks';
import { api, refused } from '../../lib/api.js';
import { t } from '../../lib/i18n.js';
import { takeFragment } from '../../lib/router.js';
import { Form } from '../../ui/form.jsx';
import { CardPage } from '../parts.jsx';

/** It waits for a press, because mail scanners open every link. @param {{ token: string }} props */
function Unsubscribe({ token }) {
  const [step, setStep] = useState(
    /** @type {'ask' | 'done' | 'broken'} */ (token ? 'ask' : 'broken'),
  );
  async function unsubscribe() {
    try {
      await api.post('/unsubscribe/{token}', { token });
      setStep('done');
    } catch (error) {
      if (!refused(error, 'not_found')) throw error;
      setStep('broken');
    }
  }
  return (
    <div aria-live="polite">
      <CardPage title={t(`unsubscribe.${step}`)} text={t(`unsubscribe.${step}Text`)}>
        {step === 'ask' ? (
          <Form action={unsubscribe} submit={t('unsubscribe.submit')} kind="primary large" />
        ) : (
          <a class="button" href="/">
            {t('handoff.onward')}
          </a>
        )}
      </CardPage>
    </div>
  );
}

/** @type {View} */
export const unsubscribeView = async () => (
  <Unsubscribe token={takeFragment().get('token') ?? ''} />
);
