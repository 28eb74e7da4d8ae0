/** @import { MailVerdict } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
import { useState } from 'preact/hooks';
import { api } from '../../lib/api.js';
import { language, translate } from '../../lib/i18n.js';
import { session } from '../../lib/session.js';
import { Field, Form } from '../../ui/form.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';

/** Sends a real mail, and shows what the mail server said to it. */
export function TestMessage() {
  const [verdict, setVerdict] = useState(/** @type {MailVerdict | undefined} */ (undefined));
  const login = session.get().account?.login_display;
  /** @param {Values} values */
  async function send(values) {
    setVerdict(undefined);
    const body = { to: values('to'), language };
    setVerdict(await api.post('/admin/shop/test-message', { body }));
  }
  return (
    <>
      <Form action={send} submit={t('setup.test')} kind="">
        <Field
          label={t('setup.testTo')}
          name="to"
          defaultValue={login?.includes('@') ? login : ''}
          required
          inputMode="email"
          autocapitalize="none"
        />
      </Form>
      <div role="status">
        {verdict && (
          <Notice tone={verdict.accepted ? 'good' : 'hot'}>
            <p>{translate(`mailOutcome.${verdict.outcome}`) ?? verdict.detail}</p>
            {!verdict.accepted && <code>{verdict.server_reply}</code>}
          </Notice>
        )}
      </div>
    </>
  );
}
