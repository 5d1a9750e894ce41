import { make, makeButton } from './dom.js';
import { shareCell } from './format.js';

/** @import { Listing, Payload } from './payload.js' */

const FIRST_LINES = 6;

/**
 * The annotated code of a function: its own first, then that of the hot functions that inline it.
 * @param {Payload} payload
 * @param {string} name
 */
export function codePane({ listings, hasSource }, name) {
  const pane = make('section', '');
  const found = listings.filter((listing) => listing.functions.includes(name));
  found.sort((a, b) => Number(b.name === name) - Number(a.name === name));
  const show = (/** @type {Listing} */ chosen) => {
    const choices = found.map((listing) => {
      const button = makeButton(
        listing.name === name ? listing.name : `inlined in ${listing.name}`,
        () => show(listing),
      );
      button.ariaPressed = String(listing === chosen);
      return button;
    });
    pane.replaceChildren(
      make('div', 'bar', make('h3', '', 'Code'), ...choices),
      ...listingParts(chosen, hasSource),
    );
  };
  if (found.length > 0) show(found[0]);
  else
    pane.append(
      make(
        'p',
        'faint',
        'This page has the code of the hottest functions only. footfall annotate shows any whose bytes are at hand.',
      ),
    );
  return pane;
}

/**
 * @param {Listing} listing
 * @param {boolean} hasSource
 */
function listingParts(listing, hasSource) {
  const rows = listing.rows.map(([kind, weight, address, arrows, text, remark]) =>
    make(
      'tr',
      kind,
      shareCell(weight, listing.weight),
      make('td', 'faint', address),
      make('td', 'faint', arrows),
      make(
        'td',
        '',
        kind === 'instruction' ? `  ${text}` : text,
        make('i', '', remark && `  ${remark}`),
      ),
    ),
  );
  const lines = listing.lines.map(([weight, position, text]) => {
    const jump = () =>
      rows
        .find((row) =>
          `${row.className} ${row.lastChild?.textContent} `.startsWith(`source ${position} `),
        )
        ?.scrollIntoView();
    return make(
      'tr',
      '',
      shareCell(weight, listing.weight),
      make('td', '', makeButton(position, jump)),
      make('td', '', text),
    );
  });
  const lineTable = make('table', 'code', ...lines.slice(0, FIRST_LINES));
  const more = makeButton(`${lines.length - FIRST_LINES} more lines`, () => {
    lineTable.append(...lines);
    more.hidden = true;
  });
  more.hidden = lines.length <= FIRST_LINES;
  const hint = hasSource || lines.length === 0 ? '' : ' --source adds the text of the lines.';
  return [
    make('p', 'faint', `${listing.summary.join('; ')}.${hint}`),
    lineTable,
    make('div', '', more),
    make('table', 'code', ...rows),
  ];
}
