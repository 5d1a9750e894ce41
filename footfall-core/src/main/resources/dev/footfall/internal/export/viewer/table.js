import { byId, make, makeButton, refill } from './dom.js';
import { amount, shareCell, signedPercent } from './format.js';
import { nameTest } from './selection.js';

/** @import { Cost } from './functions.js' */
/** @import { Selection } from './selection.js' */
/** @import { State, Update } from './state.js' */
/** @typedef {{id: string, title: string, style: string, value: (cost: Cost) => number | string, cell: (cost: Cost) => HTMLElement}} Column */

const PAGE_ROWS = 200;

/**
 * The sortable table of functions.
 * @param {Selection} selection
 * @param {Map<string, Cost>} costs
 * @param {Map<string, string> | undefined} verdicts by name, in a comparison
 * @param {State} state
 * @param {Update} update
 */
export function showTable(selection, costs, verdicts, state, update) {
  const columns = [
    ...(verdicts ? changeColumns(selection, verdicts) : costColumns(selection)),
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
  const more = makeButton('Show more', () => addRows());
  const addRows = () => {
    for (const cost of rows.splice(0, PAGE_ROWS)) {
      body.append(
        make(
          'tr',
          cost.label.key === state.function ? 'chosen' : '',
          ...columns.map((column) => column.cell(cost)),
        ),
      );
    }
    more.hidden = rows.length === 0;
  };
  addRows();
  refill(
    byId('functions', HTMLElement),
    make('table', '', make('thead', '', make('tr', '', ...headings)), body),
    more,
  );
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
 * @param {Selection} selection
 * @param {Map<string, string>} verdicts
 * @returns {Column[]}
 */
function changeColumns({ before }, verdicts) {
  const whole = before.total[0];
  const verdict = (/** @type {Cost} */ cost) => verdicts.get(cost.label.name) ?? 'noise';
  const tone = (/** @type {Cost} */ cost) =>
    verdicts.has(cost.label.name) ? verdict(cost).replace('callees ', '') : 'faint';
  /** @type {(id: string, title: string, change: (cost: Cost) => number) => Column} */
  const changeColumn = (id, title, change) => ({
    id,
    title,
    style: 'number',
    value: (cost) => Math.abs(change(cost)),
    cell: (cost) => make('td', `number ${tone(cost)}`, signedPercent(change(cost), whole)),
  });
  return [
    changeColumn('change', 'Change', (cost) => cost.self - cost.selfBefore),
    changeColumn('total', 'With callees', (cost) => cost.total - cost.totalBefore),
    {
      id: 'before',
      title: 'Before',
      style: 'number',
      value: (cost) => cost.selfBefore,
      cell: (cost) => shareCell(cost.selfBefore, whole),
    },
    {
      id: 'after',
      title: 'After',
      style: 'number',
      value: (cost) => cost.self,
      cell: (cost) => shareCell(cost.self, whole),
    },
    {
      id: 'verdict',
      title: 'Verdict',
      style: '',
      value: verdict,
      cell: (cost) => make('td', tone(cost), verdict(cost)),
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
          makeButton(label.name, () => update({ function: label.key })),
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
