// Going to pay for an order, and coming back.

/** @import { Order, PaymentOption } from '#api' */
/** @import { Values } from '../../ui/form.jsx' */
/** @import { useAddressForm } from '../../ui/address.jsx' */
import { useRef, useState } from 'preact/hooks';
import { now } from '../../lib/clock.js';
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { address, redraw, setQuery } from '../../lib/router.js';
import { sleep } from '../../lib/wait.js';
import { Fault, Form } from '../../ui/form.jsx';
import { useStore, useTask } from '../../ui/hooks.js';
import { Button, Card, Notice } from '../../ui/parts.jsx';
import { awaitsFee } from '../../ui/shipping.jsx';
import { Timer } from '../parts.jsx';
import { Methods } from './methods.jsx';
import { leaveFor, payInWechat, startPayment } from './paying.js';
import { awaitsAddress } from './words.js';

/** Marks the address that a provider sends the buyer back to, whether or not they paid. */
const RETURNED = 'returned';
const SLOW_CONFIRMATION_MS = 30_000;

/** Whether the buyer is back from paying, and the server has not yet heard of the money. @param {Order} order */
export function useIsConfirming({ status }) {
  const { searchParams } = new URL(useStore(address), location.origin);
  return status === 'unpaid' && searchParams.has(RETURNED);
}

export function Confirming() {
  const [slow, setSlow] = useState(false);
  useTask((signal) => sleep(SLOW_CONFIRMATION_MS, signal).then(() => setSlow(true)), []);
  return (
    <Notice tone="info" busy>
      <p>{t(slow ? 'confirming.slow' : 'confirming.wait')}</p>
      <div>
        <Button action={() => setQuery({ [RETURNED]: '' })}>{t('confirming.notPaid')}</Button>
      </div>
    </Notice>
  );
}

/** WeChat sends the buyer back with a code that works once, so it leaves the address bar. */
function takeWechatCode() {
  const query = new URLSearchParams(location.search);
  if (query.get('state') !== 'pay') return undefined;
  setQuery({ code: '', state: '' });
  return query.get('code') ?? undefined;
}

/**
 * One press saves the address, if it is still needed, and goes on to pay.
 * @param {object} props
 * @param {Order} props.order
 * @param {PaymentOption[]} props.options
 * @param {ReturnType<typeof useAddressForm>} props.addressForm
 * @param {(code: { picture: string, total: number }) => void} props.onCode shows a code to scan
 */
export function Checkout({ order, options, addressForm, onCode }) {
  const { id } = order;
  const shown = awaitsAddress(order) ? addressForm.priced : order;
  const [picked, setPicked] = useState('');
  const [turnAt, setTurnAt] = useState('');
  const usable = options.filter(({ works_here }) => works_here);
  const chosen = usable.find(({ method }) => method === picked) ?? usable[0];
  const box = useRef(/** @type {HTMLDivElement | null} */ (null));
  const wechatCode = useRef(/** @type {string | undefined} */ (undefined));
  const onShow = useRef(new AbortController().signal);

  useTask((signal) => {
    onShow.current = signal;
    wechatCode.current = takeWechatCode();
    if (!wechatCode.current) return;
    setPicked('wechat_pay');
    // The buyer pressed pay before going through WeChat, and need not press again.
    /** @type {HTMLElement | null} */ (box.current?.querySelector('[type=submit]'))?.click();
  }, []);

  /** The wait has moved the time to pay, so the order is read again. @param {number} ms */
  function onWait(ms) {
    setTurnAt(new Date(now() + ms).toISOString());
    redraw();
  }

  /** @param {Values} values */
  async function proceed(values) {
    const { status, total } = awaitsAddress(order) ? await addressForm.save(values) : order;
    if (status !== 'unpaid') return redraw();
    const [wechat_code, signal] = [wechatCode.current, onShow.current];
    wechatCode.current = undefined;
    const method = wechat_code ? 'wechat_pay' : chosen?.method;
    const return_url = `/orders/${id}?${RETURNED}=1`;
    const payment = await startPayment(id, { method, return_url, wechat_code }, { signal, onWait })
      .catch((error) => {
        if (!signal.aborted) throw error;
      })
      .finally(() => setTurnAt(''));
    if (!payment) return;
    const { qr_code: picture, parameters } = payment.action;
    if (picture) return redraw().then(() => onCode({ picture, total }));
    if (!parameters) return leaveFor(payment);
    const outcome = await payInWechat(parameters);
    if (outcome === 'ok') setQuery({ [RETURNED]: '1' });
    else if (outcome !== 'cancel') throw new Fault('', t('pay.wechatFailed'));
  }

  function label() {
    if (turnAt) return t('pay.waiting');
    if (awaitsFee(shown)) return t('order.continue');
    if (shown.status !== 'unpaid' || shown.total === 0) return t('address.save');
    return t('order.pay', { total: money(shown.total, shown.currency) });
  }
  return (
    <div ref={box}>
      <Form action={proceed} submit={label()} kind="hot large">
        {awaitsAddress(order) && <Card title={t('address.title')}>{addressForm.fields}</Card>}
        {!turnAt && <Methods options={options} chosen={chosen} onChoose={setPicked} />}
        <div role="status">
          {turnAt && (
            <Notice tone="info" busy>
              <strong>
                <Timer until={turnAt} words="pay.turnIn" />
              </strong>
              <p>{t('pay.turnText')}</p>
            </Notice>
          )}
        </div>
      </Form>
    </div>
  );
}
