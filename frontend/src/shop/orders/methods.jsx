// The choice of how to pay, and what some ways of paying show on the page.

/** @import { Order, PaymentOption } from '#api' */
import { money } from '../../lib/format.js';
import { t } from '../../lib/i18n.js';
import { Dialog } from '../../ui/dialog.jsx';
import { Button, Notice } from '../../ui/parts.jsx';
import { Timer } from '../parts.jsx';

/** @param {{ options: PaymentOption[], chosen?: PaymentOption, onChoose: (method: string) => void }} props */
export function Methods({ options, chosen, onChoose }) {
  const usable = options.filter(({ works_here }) => works_here);
  const elsewhere = options.find(({ works_here }) => !works_here);
  return (
    <>
      {usable.length > 1 && (
        <fieldset>
          <legend>{t('pay.with')}</legend>
          <div class="choices methods">
            {usable.map(({ method }) => (
              <label class="choice" key={method}>
                <input
                  type="radio"
                  name="method"
                  checked={method === chosen?.method}
                  onChange={() => onChoose(method)}
                />
                <span>{t(`pay.${method}`)}</span>
              </label>
            ))}
          </div>
        </fieldset>
      )}
      {elsewhere && (
        <Notice tone="info">{t('pay.elsewhere', { method: t(`pay.${elsewhere.method}`) })}</Notice>
      )}
      {chosen?.test_mode && <Notice tone="hot">{t('pay.testMode')}</Notice>}
    </>
  );
}

/** @param {{ order: Order, picture: string, onClose: () => void }} props */
export const CodeToScan = ({ order: { total, currency, pay_by }, picture, onClose }) => (
  <Dialog
    title={t('pay.scanTitle', { total: money(total, currency) })}
    text={t('pay.scanText')}
    onClose={onClose}
  >
    <div class="scan stack tight">
      <img src={picture} alt={t('pay.code')} width={240} height={240} />
      <Timer until={pay_by} words="order.timeLeft" />
    </div>
    <Button action={onClose}>{t('demoPay.back')}</Button>
  </Dialog>
);
