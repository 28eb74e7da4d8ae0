/** @import { Address, Order } from '#api' */
/** @import { Values } from './form.jsx' */
import { useState } from 'preact/hooks';
import { api, refused } from '../lib/api.js';
import { money } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { redraw } from '../lib/router.js';
import { CountrySelect } from './countries.jsx';
import { Dialog } from './dialog.jsx';
import { Field, Form } from './form.jsx';
import { Button, Notice } from './parts.jsx';
import { PlaceFields } from './place.jsx';
import { feeText, feeVaries, pricedFor } from './shipping.jsx';

/** Where the buyer saves an address, and where staff do. @typedef {'/orders/{id}/address' | '/admin/orders/{id}/address'} Path */

/** @param {Values} values @returns {Address} */
function readAddress(values) {
  const optional = (/** @type {string} */ name) => values(name).trim() || undefined;
  return {
    name: values('name'),
    phone: values('phone'),
    country: values('country'),
    region: optional('region'),
    city: values('city'),
    district: optional('district'),
    postal_code: optional('postal_code'),
    line1: values('line1'),
    line2: optional('line2'),
    confirmed: !!values('confirmed'),
  };
}

/** The countries that an order can still go to, unless it can go anywhere. @param {Order} order */
const countriesOpenTo = ({ shipping_rates, shipping_fee, status }) =>
  shipping_rates
    ?.filter(({ fee }) => status === 'unpaid' || fee <= shipping_fee)
    .flatMap(({ countries }) => countries);

/**
 * The fields of an order's address, the order as the chosen country would price it, and a way to save.
 * @param {Order} order @param {Address} [known] an address to start from @param {Path} [path]
 */
export function useAddressForm(order, known, path = '/orders/{id}/address') {
  const open = countriesOpenTo(order);
  const start = known && (open?.includes(known.country) ?? true) ? known : undefined;
  const [country, setCountry] = useState(
    start?.country ?? (open?.length === 1 ? `${open[0]}` : ''),
  );
  const [doubted, setDoubted] = useState(false);
  const priced = pricedFor(order, country);

  /** @param {Values} values */
  const save = (values) =>
    api.put(path, { id: order.id, body: readAddress(values) }).catch((error) => {
      if (refused(error, 'invalid_request')) setDoubted(error.problem.reason === 'address_doubted');
      throw error;
    });

  /**
   * A confirmation stands only for the address that was doubted. A list counts as edited at its
   * `change`, since drawing it again after its `input` would undo the choice.
   * @param {Event} event
   */
  function edited({ type, target }) {
    if (type === (target instanceof HTMLSelectElement ? 'change' : 'input')) setDoubted(false);
  }

  function feeHint() {
    if (!feeVaries(order)) return undefined;
    if (order.status !== 'unpaid') return t('address.paidFee');
    if (!country) return t('address.feeFollows');
    const { shipping_fee, total, currency } = priced;
    return t('address.fee', {
      fee: feeText(shipping_fee, currency),
      total: money(total, currency),
    });
  }

  const fields = (
    <>
      <div class="stack" onInput={edited} onChange={edited}>
        <CountrySelect
          label={t('address.country')}
          name="country"
          chosen={country}
          only={open}
          onChoose={setCountry}
          hint={feeHint()}
        />
        <div class="columns">
          <Field
            label={t('address.name')}
            name="name"
            defaultValue={known?.name}
            autocomplete="name"
            required
          />
          <Field
            label={t('address.phone')}
            name="phone"
            type="tel"
            defaultValue={known?.phone_display}
            autocomplete="tel"
            required
            hint={t('address.phoneHint')}
          />
        </div>
        <PlaceFields country={country} address={start} />
      </div>
      {doubted && (
        <Notice tone="warn">
          <p>{t('reason.address_doubted')}</p>
          <Field type="checkbox" label={t('address.confirm')} name="confirmed" />
        </Notice>
      )}
    </>
  );
  return { fields, priced, save };
}

/** @param {{ order: Order, path?: Path, onClose: () => void }} props */
export function ChangeAddress({ order, path, onClose }) {
  const { fields, save } = useAddressForm(order, order.address, path);
  return (
    <Dialog title={t('address.title')} onClose={onClose}>
      <Form
        action={(values) => save(values).then(redraw).then(onClose)}
        submit={t('save')}
        beside={<Button action={onClose}>{t('dismiss')}</Button>}
      >
        {fields}
      </Form>
    </Dialog>
  );
}
