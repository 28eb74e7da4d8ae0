// Why a file was refused.

/** @import { FieldError } from '#api' */
/** @import { Column } from '../ui/lists.jsx' */
import { Refusal, refused } from '../../lib/api.js';
import { explain, explainField } from '../../lib/explain.js';
import { translate } from '../../lib/i18n.js';
import { Notice } from '../../ui/parts.jsx';
import { t } from '../i18n.js';
import { Table } from '../ui/lists.jsx';

/** The API lists no more than this. */
const MAX_LISTED = 100;
/** For these, only the server's own words name the other row, the choices or the rule. */
const WITH_DETAIL = [
  'conflicting',
  'unknown_value',
  'not_allowed',
  'malformed',
  'not_a_spreadsheet',
];

/** @param {unknown} error */
export const faultsOf = (error) => (error instanceof Refusal && error.problem.errors) || [];

/** @param {FieldError} fault */
const problemOf = (fault) => (
  <div>
    <p>{translate(`importFault.${fault.code}`) ?? explainField(fault)}</p>
    {WITH_DETAIL.includes(fault.code) && (
      <p class="hint" lang="en">
        {fault.column ?? 'The file'} {fault.detail}
      </p>
    )}
  </div>
);

/** @param {{ faults: FieldError[] }} props */
function FaultTable({ faults }) {
  /** @type {Column<FieldError>[]} */
  const columns = [[t('imports.problem'), problemOf]];
  if (faults.some((it) => it.sheet)) columns.push([t('imports.sheet'), (it) => it.sheet]);
  if (faults.some((it) => it.row)) columns.push([t('imports.row'), (it) => it.row]);
  if (faults.some((it) => it.column)) columns.push([t('imports.column'), (it) => it.column]);
  return (
    <div class="card flush">
      <Table
        rows={faults.map((fault, place) => ({ ...fault, id: `${place}` }))}
        columns={columns}
      />
    </div>
  );
}

/** @param {{ error: unknown, inDoubt: boolean }} props `inDoubt` if the file may have been applied all the same */
export function Refused({ error, inDoubt }) {
  const faults = faultsOf(error);
  if (faults[0]?.code === 'wrong_encoding')
    return <Notice tone="hot">{t('imports.unreadable')}</Notice>;
  if (!faults.length) {
    return (
      <Notice tone="hot">
        <p>{refused(error, 'too_large') ? t('imports.tooLarge') : explain(error)}</p>
        {inDoubt && <p>{t('imports.inDoubt')}</p>}
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="hot">
        <p>{t('imports.refused')}</p>
        {faults.length >= MAX_LISTED && <p>{t('imports.moreFaults', { count: MAX_LISTED })}</p>}
      </Notice>
      <FaultTable faults={faults} />
    </>
  );
}
