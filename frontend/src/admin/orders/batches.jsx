// Doing one thing to many orders, a batch at a time.

/** @import { BatchOutcome } from '#api' */
/** @import { Child } from '#types' */
/** @import { Values } from '../../ui/form.jsx' */
import { api, newKey, persist } from '../../lib/api.js';
import { redraw } from '../../lib/router.js';
import { store } from '../../lib/store.js';
import { ask } from '../../ui/dialog.jsx';
import { Field } from '../../ui/form.jsx';
import { useStore } from '../../ui/hooks.js';
import { toast } from '../../ui/messages.jsx';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Checkbox } from '../ui/fields.jsx';
import { Progress } from '../ui/progress.jsx';
import { LeftOutOrders } from './left-out.jsx';
import { BATCH_SIZE, select, selection } from './selection.js';

const MAX_TRIES_PER_BATCH = 3;

/** @typedef {'ship' | 'refund' | 'cancel'} Kind */

/** @param {{ answered: ReturnType<typeof store<number>>, total: number }} props */
function Underway({ answered, total }) {
  const done = useStore(answered);
  return done ? <Progress done={done} total={total} /> : null;
}

/** @param {Kind} kind @param {BatchOutcome} outcome @param {number} unanswered */
function report(kind, { count, left_out }, unanswered) {
  const title = t(`batch.${kind}Done`, { count });
  if (!left_out.length && !unanswered) return toast(title);
  ask({
    title: unanswered ? t('batch.stopped') : title,
    text: unanswered && count ? title : undefined,
    fields: (
      <>
        {unanswered > 0 && (
          <Notice tone="hot">{t('batch.unanswered', { count: unanswered })}</Notice>
        )}
        <LeftOutOrders orders={left_out} />
      </>
    ),
    confirm: t('done'),
    dismiss: false,
  });
}

/**
 * After a failure, pressing again carries on from the batch that failed. Closing the dialog stops
 * after the batch that is under way.
 * @param {Kind} kind @param {string[]} ids @param {Child} fields
 * @param {(values: Values) => object} optionsOf what each request has beside its orders
 */
function askAboutMany(kind, ids, fields, optionsOf) {
  const [answered, key, { list }] = [store(0), newKey(), selection.get()];
  /** @type {BatchOutcome} */
  const outcome = { count: 0, left_out: [] };
  let isOpen = true;
  /** @type {Promise<void> | undefined} */
  let running;

  /** @param {Values} values */
  async function run(values) {
    while (isOpen && answered.get() < ids.length) {
      const from = answered.get();
      const body = { order_ids: ids.slice(from, from + BATCH_SIZE), ...optionsOf(values) };
      // With the key, a batch whose answer was lost is told again as it first went.
      const send = () =>
        api.post(`/admin/order-batches/${kind}`, { body, idempotencyKey: `${key}-${from}` });
      const { count, left_out } = await persist(send, { tries: MAX_TRIES_PER_BATCH });
      outcome.count += count;
      outcome.left_out.push(...left_out);
      answered.set(from + body.order_ids.length);
    }
  }

  async function finish() {
    if (!isOpen) return;
    isOpen = false;
    if (!running) return;
    await Promise.allSettled([running]);
    if (list === selection.get().list) select(ids.slice(answered.get()));
    await redraw();
    report(kind, outcome, ids.length - answered.get());
  }

  ask({
    title: t(`batch.${kind}Title`, { count: ids.length }),
    text: t(`batch.${kind}Text`),
    fields: (
      <>
        {fields}
        <Underway answered={answered} total={ids.length} />
      </>
    ),
    confirm: t(
      /** @type {const} */ ({
        ship: 'orders.ship',
        refund: 'order.refund',
        cancel: 'batch.cancel',
      })[kind],
    ),
    dismiss: t('close'),
    danger: kind !== 'ship',
    action(values) {
      running = run(values);
      return running;
    },
    onClose: finish,
  });
}

/** @param {string[]} ids */
export const shipMany = (ids) =>
  askAboutMany(
    'ship',
    ids,
    <Field
      label={t('order.carrier')}
      name="carrier"
      maxLength={100}
      hint={t('batch.trackingHint')}
    />,
    (values) => ({ carrier: values('carrier').trim() }),
  );

/** @param {string[]} ids */
export const refundMany = (ids) =>
  askAboutMany(
    'refund',
    ids,
    <Checkbox label={t('orders.restock')} name="restock" />,
    (values) => ({
      restock: !!values('restock'),
    }),
  );

/** @param {string[]} ids */
export const cancelMany = (ids) => askAboutMany('cancel', ids, null, () => ({}));
