import { byId, make, makeButton } from './dom.js';
import { percent, shareCell } from './format.js';
import { neighbours } from './functions.js';
import { codePane } from './listing.js';

/** @import { Comparison } from './comparison.js' */
/** @import { Cost } from './functions.js' */
/** @import { Label, Payload } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @import { Update } from './state.js' */

const MAX_NEIGHBOURS = 50;

/**
 * The panel with one function's callers, callees and code.
 * @param {Payload} payload
 * @param {Comparison | undefined} comparison
 * @param {Selection} selection
 * @param {Cost | undefined} cost nothing to close the panel
 * @param {Update} update
 */
export function showDetails(payload, comparison, selection, cost, update) {
  const panel = byId('details', HTMLElement);
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = !cost;
  if (!cost) return;
  const { heading, panes } =
    comparison?.details(selection, cost, update) ?? costDetails(payload, selection, cost, update);
  const close = makeButton('Close', () => update({ function: '' }));
  panel.replaceChildren(
    make('div', 'bar', make('h2', '', cost.label.name), heading, close),
    ...panes,
  );
  if (hadFocus) close.focus();
}

/**
 * @param {Payload} payload
 * @param {Selection} selection
 * @param {Cost} cost
 * @param {Update} update
 */
function costDetails(payload, selection, { label, self, total }, update) {
  const whole = selection.total[0];
  const { callers, callees } = neighbours(selection, label.key);
  const figures = `${label.file}: self ${percent(self, whole)}, total ${percent(total, whole)}`;
  const calls = make(
    'section',
    '',
    ...callList('Callers', callers, selection, update),
    ...callList('Callees', callees, selection, update),
  );
  return { heading: make('p', 'faint', figures), panes: [calls, codePane(payload, label.name)] };
}

/**
 * @param {string} title
 * @param {{label: Label, weight: number}[]} calls
 * @param {Selection} selection
 * @param {Update} update
 */
function callList(title, calls, { total }, update) {
  const rows = calls.slice(0, MAX_NEIGHBOURS).map(({ label, weight }) =>
    make(
      'tr',
      '',
      shareCell(weight, total[0]),
      make(
        'td',
        '',
        makeButton(label.name, () => update({ function: label.key })),
      ),
    ),
  );
  const list = rows.length > 0 ? make('table', '', ...rows) : make('p', 'faint', 'None');
  list.id = title.toLowerCase();
  return [make('h3', '', title), list];
}
