/** @import { View } from '#types' */
import { h } from '../../lib/dom.js';
import { t } from '../../lib/i18n.js';
import { shop, signIn } from '../../lib/session.js';
import { loginField, passwordField } from '../../ui/credentials.js';
import { form, submit } from '../../ui/form.js';
import { andBack } from '../parts.js';
import { carryOn, doorway } from './parts.js';

/** @type {View} */
export default async function view({ query }) {
  const { registration } = await shop;
  return doorway(
    t('signIn.title'),
    t('signIn.text'),
    form(
      async (values) => {
        await signIn(values('login'), values('password'));
        await carryOn(query);
      },
      loginField(),
      passwordField(),
      submit(t('signIn.title'), 'primary.large'),
    ),
    h(
      'p.row.spread.small',
      registration === 'open' && h('a', { href: andBack('/register') }, t('register.title')),
      h('a.quiet', { href: andBack('/reset') }, t('signIn.forgot')),
    ),
  );
}
