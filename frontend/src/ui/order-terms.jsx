import { api } from '../lib/api.js';
import { t } from '../lib/i18n.js';
import { useLoaded } from './hooks.js';
import { Fact } from './parts.jsx';

/** A row that links to the terms that an order was made under. @param {{ id: string, path: '/orders/{id}/terms' | '/admin/orders/{id}/terms' }} props */
export function OrderTerms({ id, path }) {
  const version = useLoaded((signal) => api.get(path, { id, signal }), [id])?.version;
  return (
    <Fact name={t('legal.terms')}>
      {version && <a href={`/pages/terms?version=${version}`}>{t('legal.version', { version })}</a>}
    </Fact>
  );
}
