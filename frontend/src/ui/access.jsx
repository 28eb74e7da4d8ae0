/** @import { Sale } from '#api' */
import { joined } from '../lib/bidi.js';
import { zonedTime } from '../lib/format.js';
import { t } from '../lib/i18n.js';
import { Fact } from './parts.jsx';

/** Who may take part in a sale, as rows of `Facts`. @param {{ sale: Omit<Sale, 'product'> }} props */
export const AccessFacts = ({
  sale: { min_level, invitation_only, require_verified, open_to_all_at },
}) => (
  <>
    <Fact name={t('sale.minLevel')}>{min_level || null}</Fact>
    <Fact name={t('sale.openTo')}>
      {joined([
        invitation_only && t('sale.invitedOnly'),
        require_verified && t('sale.verifiedOnly'),
      ])}
    </Fact>
    <Fact name={t('sale.openToAll')}>
      {(invitation_only || min_level > 0) && open_to_all_at && zonedTime(open_to_all_at)}
    </Fact>
  </>
);
