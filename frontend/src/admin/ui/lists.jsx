// Tables, and the controls that filter them.

/** @import { Child } from '#types' */
/** @import { List } from '../../lib/pages.js' */
import { go, withQuery } from '../../lib/router.js';
import { valuesOf } from '../../ui/form.jsx';
import { Paged } from '../../ui/paged.jsx';
import { t } from '../i18n.js';

/**
 * @template Row
 * @typedef {[heading: string, cell: (row: Row) => Child, kind?: 'number' | 'controls']} Column
 */

/** On a phone each row becomes a small card. @template {{ id: string }} Row @param {{ rows: Row[], columns: Column<Row>[] }} props */
export const Table = ({ rows, columns }) => (
  <table>
    <thead>
      <tr>
        {columns.map(([heading, , kind]) => (
          <th scope="col" class={kind}>
            <span>{heading}</span>
          </th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row) => (
        <tr key={row.id}>
          {columns.map(([heading, cell, kind]) => (
            <td class={kind} data-heading={heading}>
              {cell(row)}
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

/** @template {{ id: string }} Row @param {{ list: List<Row>, columns: Column<Row>[], whenEmpty: Child }} props */
export const Listing = ({ list, columns, whenEmpty }) => (
  <Paged list={list}>
    {(rows) => (
      <div class="card flush">
        {rows.length ? <Table rows={rows} columns={columns} /> : whenEmpty}
      </div>
    )}
  </Paged>
);

/** Links that filter a list by `status`. @param {{ current?: string, statuses: string[][] }} props Each status is a value and its label. */
export const StatusTabs = ({ current = '', statuses }) => (
  <nav class="tabs" aria-label={t('column.status')}>
    {[['', t('all')], ...statuses].map(([status, label]) => (
      <a class="button bare" href={withQuery({ status })} aria-current={status === current}>
        {label}
      </a>
    ))}
  </nav>
);

/** @param {{ q?: string, label: string }} props */
export const SearchBox = ({ q, label }) => (
  // biome-ignore lint/a11y/useSemanticElements: The oldest browsers have no search element.
  <form
    class="search"
    role="search"
    onSubmit={(event) => {
      event.preventDefault();
      go(withQuery({ q: valuesOf(event.currentTarget)('q').trim() }));
    }}
  >
    <input type="search" name="q" defaultValue={q} placeholder={label} aria-label={label} />
    <button type="submit" class="button">
      {t('search')}
    </button>
  </form>
);
