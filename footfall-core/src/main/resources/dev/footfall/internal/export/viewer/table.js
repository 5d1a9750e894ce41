import { byId, make, makeButton, pagedRows, refill } from './dom.js';
import { amount, shareCell } from './format.js';
import { nameTest } from './selection.js';

/** @import { Comparison } from './comparison.js' */
/** @import { Cost } from './functions.js' */
/** @import { Selection } from './selection.js' */
/** @import { State, Update } from './state.js' */
/** @typedef {{id: string, title: string, style: string, value: (cost: Cost) => number | string, cell: (cost: Cost) => HTMLElement}} Column */

const PAGE_ROWS = 200;

/**
 * Shows the sortable table of functions. The result marks a function's row, and gives it.
 * @param {Selection} selection
 * @param {Map<string, Cost>} costs
 * @param {Comparison | undefined} comparison
 * @param {State} state
 * @param {Update} update
 */
export function showTable(selection, costs, comparison, state, update) {
  const columns = [
    ...(comparison?.columns(selection) ?? costColumns(selection)),
    ...nameColumns(update),
  ];
  const sorted = columns.find((column) => column.id === state.sort.replace('-', '')) ?? columns[0];
  const reversed = state.sort.startsWith('-');
  const matches = nameTest(state.search);
  const rows = [...costs.values()].filter(
    (cost) => cost.total + cost.totalBefore > 0 && matches(cost.label.name),
  );
  rows.sort(
    (a, b) =>
      (reversed ? -1 : 1) * compareValues(sorted.value(a), sorted.value(b)) || b.total - a.total,
  );

  const headings = columns.map((column) => {
    const heading = make(
      'th',
      column.style,
      makeButton(column.title, () =>
        update({ sort: (column === sorted && !reversed ? '-' : '') + column.id }),
      ),
    );
    if (column === sorted)
      heading.ariaSort = column.style.includes('number') === reversed ? 'ascending' : 'descending';
    return heading;
  });
  const body = make('tbody', '');
  const { more, showUpTo } = pagedRows(body, rows, PAGE_ROWS, 'function', (cost) => [
    make('tr', '', ...columns.map((column) => column.cell(cost))),
  ]);
  const isFruitless = rows.length === 0 && state.search !== '';
  refill(
    byId('functions', HTMLElement),
    make('table', '', make('thead', '', make('tr', '', ...headings)), body),
    isFruitless ? make('p', 'faint', 'No function in the selection matches the search.') : more,
  );
  return (/** @type {string} */ key) => {
    const place = rows.findIndex((cost) => cost.label.key === key);
    showUpTo(place);
    body.querySelector('.chosen')?.classList.remove('chosen');
    const row = place < 0 ? undefined : body.rows[place];
    row?.classList.add('chosen');
    return row;
  };
}

/**
 * Numbers come largest first, and names in alphabetical order.
 * @param {number | string} a
 * @param {number | string} b
 */
function compareValues(a, b) {
  if (typeof a === 'number' && typeof b === 'number') return b - a;
  return Number(a > b) - Number(a < b);
}

/**
 * @param {Selection} selection
 * @returns {Column[]}
 */
function costColumns({ profile, total }) {
  return [
    {
      id: 'self',
      title: 'Self',
      style: 'number',
      value: (cost) => cost.self,
      cell: (cost) => shareCell(cost.self, total[0]),
    },
    {
      id: 'total',
      title: 'Total',
      style: 'number',
      value: (cost) => cost.total,
      cell: (cost) => shareCell(cost.total, total[0]),
    },
    {
      id: 'weight',
      title: 'Self weight',
      style: 'number wide',
      value: (cost) => cost.self,
      cell: (cost) => make('td', 'number wide faint', amount(cost.self, profile.unit)),
    },
  ];
}

/**
 * @param {Update} update
 * @returns {Column[]}
 */
function nameColumns(update) {
  return [
    {
      id: 'name',
      title: 'Function',
      style: '',
      value: (cost) => cost.label.name,
      cell: ({ label }) =>
        make(
          'td',
          '',
          makeButton(label.name, () => update({ function: label.key, code: '' })),
        ),
    },
    {
      id: 'file',
      title: 'File',
      style: 'wide',
      value: (cost) => cost.label.file,
      cell: ({ label }) => make('td', 'wide faint', label.file),
    },
  ];
}
