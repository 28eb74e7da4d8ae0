import { h } from '../lib/dom.js';
import { redraw } from '../lib/router.js';
import { signedIn, signIn } from '../lib/session.js';
import { loginField, passwordField } from '../ui/credentials.js';
import { Fault, form, submit } from '../ui/form.js';
import { languageButton } from '../ui/language.js';
import { t } from './i18n.js';

/** It stands in for whichever view was asked for, which follows once an administrator signs in. */
export const signInView = () =>
  h(
    'div.door.card.stack.loose',
    h('div.row.spread', h('span.logo', t('console.title')), languageButton()),
    h('h1', t('signIn.title')),
    form(
      async (values) => {
        await signIn(values('login'), values('password'));
        if (!(await signedIn())?.admin) throw new Fault('login', t('console.notAdmin'));
        await redraw();
      },
      loginField(),
      passwordField(),
      submit(t('signIn.title'), 'primary.large'),
    ),
    h('p.hint', t('console.makeAdmin'), ' ', h('code', 'flashsale admin create LOGIN')),
  );
