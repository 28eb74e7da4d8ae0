// Orders for staff to work on.
import { ADDRESS, at, markPaid, merchant, newBuyer, ok, orderIn } from './shop.js';

/** @param {{ id: string }} order */
export const readOrder = (order) => ok(merchant.GET('/admin/orders/{id}', at(order)));

/** A new buyer's, still unpaid. @param {{ id: string }} sale */
export async function addressedOrder(sale) {
  const buyer = await newBuyer();
  const order = await orderIn(buyer, sale);
  return ok(buyer.api.PUT('/orders/{id}/address', { ...at(order), body: ADDRESS }));
}

/** @param {{ id: string }} sale */
export async function paidOrder(sale) {
  const order = await addressedOrder(sale);
  await markPaid(order);
  return order;
}
