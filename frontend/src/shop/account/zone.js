import { api } from '../../lib/api.js';
import { deviceZone, signedIn } from '../../lib/session.js';
import { storage } from '../../lib/storage.js';

/**
 * Gives messages the device's zone. Signing in does that, so this is for a buyer who has travelled
 * since. Each device says it once for each zone, so that a crowd's reloads write nothing.
 */
export async function followDeviceZone() {
  const account = await signedIn();
  if (!account || account.time_zone === deviceZone) return;
  const said = `${account.id} ${deviceZone}`;
  if (storage.get('zone') === said) return;
  storage.set('zone', said);
  // Messages name their zone, so they stay true if this fails.
  await api.patch('/me', { body: { time_zone: deviceZone } }).catch(() => {});
}
