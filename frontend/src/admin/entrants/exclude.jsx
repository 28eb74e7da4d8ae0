// Asking before entrants are excluded.

/** @import { Entrant, Sale } from '#api' */
import { api } from '../../lib/api.js';
import { joined } from '../../lib/bidi.js';
import { redraw } from '../../lib/router.js';
import { ask } from '../../ui/dialog.jsx';
import { Fault } from '../../ui/form.jsx';
import { toast } from '../../ui/messages.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox } from '../ui/fields.jsx';

/** A shipped order is beyond excluding, and one that has lapsed holds nothing. @param {Entrant} entrant */
export const canBeExcluded = ({ status, order_status }) =>
  status === 'waiting' || order_status === 'unpaid' || order_status === 'paid';

/** @param {Entrant} entrant */
export const loginOf = (entrant) => entrant.buyer_login ?? entrant.buyer_external_id;

/** @param {Entrant} entrant */
export const nameOf = (entrant) => entrant.buyer_nickname || (loginOf(entrant) ?? entrant.buyer_id);

/** @param {Entrant} entrant */
export const standingOf = ({ status, order_status }) =>
  order_status ? t(`status.${order_status}`) : t(`entrantStatus.${status}`);

/** Every case is told, since a waiter may win and pay while the question is open. @param {{ sale: Sale }} props */
const Consequences = ({ sale }) => (
  <ul class="consequences">
    <li>{t('exclude.waiting')}</li>
    <li>{t('exclude.unpaid')}</li>
    <li>{t('exclude.paid')}</li>
    <li>{t('exclude.units')}</li>
    {sale.mode !== 'first_come' && <li>{t('exclude.public')}</li>}
  </ul>
);

/** @param {Sale} sale @param {Entrant[]} chosen */
async function exclude({ id }, chosen) {
  if (!chosen.length) throw new Fault('', t('exclude.nobody'));
  const body = { purchase_ids: chosen.map(({ purchase_id }) => purchase_id) };
  const { items } = await api.post('/admin/sales/{id}/exclusions', { id, body });
  const count = items.filter(({ excluded }) => excluded).length;
  toast(t('exclude.done', { count }));
  await redraw();
}

/** @param {Sale} sale @param {Entrant} entrant */
export const askToExclude = (sale, entrant) =>
  ask({
    title: t('exclude.oneTitle', { name: nameOf(entrant) }),
    text: joined([loginOf(entrant), entrant.variant_name, standingOf(entrant)]),
    fields: <Consequences sale={sale} />,
    confirm: t('exclude.confirm'),
    danger: true,
    action: () => exclude(sale, [entrant]),
  });

/** The merchant can untick whoever is to stay. @param {Sale} sale @param {Entrant[]} members */
export function askToExcludeGroup(sale, members) {
  const entrants = members.filter(canBeExcluded);
  const count = members.length - entrants.length;
  ask({
    title: t('exclude.groupTitle'),
    text: t('exclude.groupText'),
    fields: (
      <>
        <div class="stack tight members">
          {entrants.map((it) => (
            <Checkbox
              key={it.purchase_id}
              name={it.purchase_id}
              label={nameOf(it)}
              hint={joined([loginOf(it), it.variant_name, standingOf(it)])}
              defaultChecked
            />
          ))}
        </div>
        {count > 0 && <Notice tone="warn">{t('exclude.leftOut', { count })}</Notice>}
        <Consequences sale={sale} />
      </>
    ),
    confirm: t('exclude.confirm'),
    danger: true,
    action: (values) =>
      exclude(
        sale,
        entrants.filter(({ purchase_id }) => values(purchase_id)),
      ),
  });
}
