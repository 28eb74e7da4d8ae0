import { refused } from '../../lib/api.js';
import { redraw } from '../../lib/router.js';
import { applied } from '../ui/layout.jsx';

/** If the order has moved on meanwhile, the page behind the refusal shows it as it is now. @param {Promise<unknown>} change */
export const orderChanged = (change) =>
  applied(change).catch(async (error) => {
    if (refused(error, 'wrong_status', 'amount_mismatch')) await redraw();
    throw error;
  });
