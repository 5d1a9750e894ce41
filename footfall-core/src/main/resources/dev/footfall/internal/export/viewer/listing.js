import { make, makeButton, pagedRows } from './dom.js';
import { percent, shareCell } from './format.js';

/** @import { Code } from './code.js' */
/** @import { Cost } from './functions.js' */
/** @import { Payload, Row } from './payload.js' */
/** @import { State, Update } from './state.js' */

const FIRST_LINES = 6;

/**
 * The annotated code of a function. Like every figure of the page, its shares are of the selection.
 * @param {Payload} payload
 * @param {Code[]} codes
 * @param {Cost} cost
 * @param {number} whole
 * @param {State} state
 * @param {Update} update
 */
export function codePane({ listings, hasSource }, codes, cost, whole, state, update) {
  const numberOf = (/** @type {Code} */ code) => String(listings.indexOf(code.listing));
  const chosen = codes.find((code) => numberOf(code) === state.code) ?? codes[0];
  if (!chosen) {
    const reason =
      listings.length > 0
        ? 'This page has the code of the hottest functions only, and none of this one in the selection.'
        : 'This page has no code. It takes a single recording, hot code whose bytes are at hand, and no --no-code.';
    const cure = 'footfall annotate shows any function whose bytes are at hand.';
    return make('section', '', make('p', 'faint', `${reason} ${cure}`));
  }
  const choices = codes.map((code) => {
    const name = `${code.isInlined ? 'inlined in ' : ''}${code.listing.name}`;
    const button = makeButton(`${percent(code.total, whole)} ${name}`, () => {
      if (code !== chosen) update({ code: numberOf(code) });
    });
    button.ariaPressed = String(code === chosen);
    button.title = code.listing.summary[0];
    return button;
  });
  const hint =
    hasSource || chosen.listing.lines.length === 0 ? '' : ' --source adds the text of the lines.';
  const pane = make(
    'section',
    '',
    make('div', 'bar choices', make('h3', '', 'Code'), ...choices),
    make('p', '', account(chosen, cost, whole)),
    ...listingTables(chosen, cost.label.name, whole),
    make('p', 'faint', `${chosen.listing.summary.join('; ')}.${hint}`),
  );
  pane.id = 'code';
  return pane;
}

/**
 * Says how the code's share and the function's own fit together.
 * @param {Code} code
 * @param {Cost} cost
 * @param {number} whole
 */
function account({ total, self, inlined }, cost, whole) {
  /** @type {(weight: number, what: string) => string} */
  const part = (weight, what) => (weight > 0 ? `${percent(weight, whole)} ${what}` : '');
  const parts = [
    part(self, 'self'),
    part(inlined, 'in functions inlined in it'),
    part(total - self - inlined, 'in its waits or allocations'),
  ].filter(Boolean);
  const here = total > 0 ? `This code has ${parts.join(' and ')}.` : 'No selected sample is here.';
  const rest = part(cost.self - self, 'more of its self is in other copies, or in hidden callees.');
  return `${here} ${rest}`.trim();
}

/**
 * The hot lines, each of which leads to its hottest instruction, and the instructions.
 * @param {Code} code
 * @param {string} name
 * @param {number} whole
 */
function listingTables(code, name, whole) {
  const { listing, weights, total } = code;
  /** @type {Map<number, {weight: number, peak: number, row: HTMLElement}>} */
  const lines = new Map();
  const rows = (code.isInlined ? ownRows(code, name) : listing.rows).map(
    ([kind, site, address, arrows, text, remark, line]) => {
      const weight = weights.get(site) ?? 0;
      const row = make(
        'tr',
        kind,
        shareCell(weight, whole, total),
        make('td', 'faint wide', address),
        make('td', 'faint', code.isInlined ? '' : arrows),
        make('td', '', text, make('i', '', remark && `  ${remark}`)),
      );
      if (weight > 0 && line >= 0) {
        const sum = lines.get(line) ?? { weight: 0, peak: 0, row };
        const hottest = weight > sum.peak ? { peak: weight, row } : sum;
        lines.set(line, { ...hottest, weight: sum.weight + weight });
      }
      return row;
    },
  );
  const hotLines = make('table', 'code');
  hotLines.id = 'lines';
  const ranked = [...lines].sort(([, a], [, b]) => b.weight - a.weight);
  const { more } = pagedRows(hotLines, ranked, FIRST_LINES, 'line', ([line, { weight, row }]) => {
    const [position, text] = listing.lines[line];
    const link = makeButton(position, () => {
      rows.forEach((each) => each.classList.toggle('chosen', each === row));
      row.scrollIntoView({ block: 'center' });
    });
    return [
      make('tr', '', shareCell(weight, whole, total), make('td', '', link), make('td', '', text)),
    ];
  });
  return [hotLines, more, make('table', 'code', ...rows)];
}

/**
 * The rows of an inlined function, without those of the caller around them.
 * @param {Code} code
 * @param {string} name
 */
function ownRows({ listing, weights }, name) {
  const isOwn = listing.rows.map(
    ([, site, , , , , , scope]) => weights.has(site) || listing.scopes[scope]?.includes(name),
  );
  /** @type {Row} */
  const gap = ['gap', 0, '', '', '', '…', -1, -1];
  return listing.rows.flatMap((row, i) => (isOwn[i] ? [row] : isOwn[i - 1] ? [gap] : []));
}
