import { changeColour } from './colours.js';
import { byId, make, makeButton } from './dom.js';
import { percent, shareCell, signedPercent } from './format.js';
import { neighbours } from './functions.js';

/** @import { Branch } from './branches.js' */
/** @import { Cost } from './functions.js' */
/** @import { Label, PackedComparison, Profile } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @import { Update } from './state.js' */
/** @import { Column } from './table.js' */

const LEADING_CHANGES = 4;
/** A frame is coloured if it has at least this much of its function's change. */
const LEAST_PART_OF_CHANGE = 0.05;

/**
 * All that a page does differently for a comparison. The verdicts are footfall's, and every figure
 * is a share of the whole earlier profile.
 */
export class Comparison {
  #packed;
  #real;

  /** @param {PackedComparison} packed */
  constructor(packed) {
    this.#packed = packed;
    this.#real = new Map(packed.changes.map((change, rank) => [change.name, { ...change, rank }]));
  }

  get summary() {
    return this.#packed.summary[0];
  }

  /**
   * Leads the page with the real changes, and with how the runs were compared.
   * @param {Profile} profile
   * @param {Update} update
   */
  showLead({ labels }, update) {
    const { changes, summary, growth } = this.#packed;
    const items = changes.slice(0, LEADING_CHANGES).map(({ name, verdict, change }) => {
      const key = labels.find((label) => label.name === name && label.kind !== 'thread')?.key;
      const figure = make('span', this.#tone(name), `${signedPercent(change, 100)} ${verdict}`);
      return make('li', '', figure, key ? makeButton(name, () => update({ function: key })) : name);
    });
    if (changes.length > LEADING_CHANGES) {
      const showAll = () => update({ view: 'table', sort: '', search: '', zoom: '' });
      items.push(make('li', '', makeButton(`All ${changes.length} changes`, showAll)));
    }
    const context = summary.slice(1).map((line) => make('p', 'faint', line));
    const method = make('details', '', make('summary', '', 'How they were compared'), ...context);
    const lead = make('div', '', make('ol', '', ...items), method);
    lead.id = 'changes';
    const verdict = byId('summary', HTMLElement);
    verdict.className = `verdict ${growth > 0 ? 'slower' : growth < 0 ? 'faster' : ''}`;
    verdict.parentElement?.after(lead);
  }

  /**
   * Only a real change has a colour.
   * @param {Branch} branch
   * @param {Label | undefined} label nothing for the root
   * @param {Branch} root
   * @param {boolean} dark
   */
  colour(branch, label, root, dark) {
    const change = branch.after - branch.before;
    const size = Math.abs(change) / Math.max(branch.before, branch.after, 1);
    if (!label) return changeColour(Math.sign(this.#packed.growth), size, dark);
    return changeColour(this.#hasChange(branch, label, root) ? Math.sign(change) : 0, size, dark);
  }

  /**
   * The lines of a frame's tooltip.
   * @param {Branch} branch
   * @param {Label | undefined} label
   * @param {Branch} root
   */
  describe(branch, label, root) {
    const change = branch.after - branch.before;
    const ofItself = branch.before ? `${signedPercent(change, branch.before)} of itself` : 'new';
    let verdict = label ? this.#verdict(label.name) : this.summary;
    if (label?.kind === 'thread') verdict = 'threads are not judged';
    else if (label && this.#real.has(label.name) && !this.#hasChange(branch, label, root))
      verdict += ', but not here';
    return [
      `${percent(branch.before, root.before)} → ${percent(branch.after, root.before)}`,
      `${signedPercent(change, root.before)} of the whole, ${ofItself}`,
      `Verdict: ${verdict}`,
    ];
  }

  /**
   * The table's figures. It opens sorted by the first, which puts real changes on top.
   * @param {Selection} selection
   * @returns {Column[]}
   */
  columns({ before }) {
    const whole = before.total[0];
    /** @type {(id: string, title: string, change: (cost: Cost) => number) => Column} */
    const changeColumn = (id, title, change) => ({
      id,
      title,
      style: 'number',
      value: (cost) => Math.abs(change(cost)),
      cell: (cost) =>
        make('td', `number ${this.#tone(cost.label.name)}`, signedPercent(change(cost), whole)),
    });
    /** @type {(id: string, title: string, weight: (cost: Cost) => number) => Column} */
    const sideColumn = (id, title, weight) => ({
      id,
      title,
      style: 'number wide',
      value: weight,
      cell: (cost) => {
        const cell = shareCell(weight(cost), whole);
        cell.classList.add('wide');
        return cell;
      },
    });
    return [
      {
        id: 'verdict',
        title: 'Verdict',
        style: '',
        value: (cost) => {
          const real = this.#real.get(cost.label.name);
          const size = Math.max(cost.self, cost.selfBefore) / (whole + cost.self);
          return real ? 1 + this.#real.size - real.rank : size;
        },
        cell: ({ label }) => make('td', this.#tone(label.name), this.#verdict(label.name)),
      },
      changeColumn('change', 'Change', (cost) => cost.self - cost.selfBefore),
      changeColumn('total', 'With callees', (cost) => cost.total - cost.totalBefore),
      sideColumn('before', 'Before', (cost) => cost.selfBefore),
      sideColumn('after', 'After', (cost) => cost.self),
    ];
  }

  /**
   * The details of a function: its own figures, and those of its calls.
   * @param {Selection} selection
   * @param {Cost} cost
   * @param {Update} update
   */
  details(selection, { label, self, selfBefore, total, totalBefore }, update) {
    const whole = selection.before.total[0];
    const [earlier, later] = [selection.before, selection.after].map((side) =>
      neighbours({ ...selection, ...side }, label.key),
    );
    /** @type {(title: string, which: 'callers' | 'callees') => HTMLElement} */
    const calls = (title, which) => {
      const rows = pairedCalls(earlier[which], later[which]).map((call) => ({
        ...call,
        name: makeButton(call.label.name, () => update({ function: call.label.key })),
      }));
      return changeTable(title, rows, whole);
    };
    const own = [
      { name: 'Self', before: selfBefore, after: self },
      { name: 'With callees', before: totalBefore, after: total },
    ];
    return {
      heading: make('p', this.#tone(label.name), this.#verdict(label.name)),
      panes: [
        make(
          'section',
          'compared',
          changeTable('Cost', own, whole),
          calls('Callers', 'callers'),
          calls('Callees', 'callees'),
        ),
      ],
    };
  }

  /** @param {string} name */
  #verdict(name) {
    return this.#real.get(name)?.verdict ?? (this.#packed.isJudged ? 'noise' : 'unknown');
  }

  /** @param {string} name */
  #tone(name) {
    return this.#real.get(name)?.verdict.replace('callees ', '') ?? 'faint';
  }

  /**
   * A function that changed has many frames, and most have no part in that.
   * @param {Branch} branch
   * @param {Label} label
   * @param {Branch} root
   */
  #hasChange(branch, label, root) {
    const real = label.kind === 'thread' ? undefined : this.#real.get(label.name);
    const change = (100 * (branch.after - branch.before)) / root.before;
    return real !== undefined && change / real.change >= LEAST_PART_OF_CHANGE;
  }
}

/**
 * The calls of both sides, the largest change first.
 * @param {{label: Label, weight: number}[]} earlier
 * @param {{label: Label, weight: number}[]} later
 */
function pairedCalls(earlier, later) {
  const calls = new Map(
    earlier.map(({ label, weight }) => [label.key, { label, before: weight, after: 0 }]),
  );
  for (const { label, weight } of later)
    calls.set(label.key, { label, before: calls.get(label.key)?.before ?? 0, after: weight });
  return [...calls.values()].sort(
    (a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before),
  );
}

/**
 * @param {string} title
 * @param {{name: Node | string, before: number, after: number}[]} rows
 * @param {number} whole
 */
function changeTable(title, rows, whole) {
  const headings = ['Before', 'After', 'Change'].map((text) => make('th', 'number', text));
  const table = make(
    'table',
    '',
    make('tr', '', ...headings, make('th', '', rows.length > 0 ? title : `${title}: none`)),
    ...rows.map(({ name, before, after }) =>
      make(
        'tr',
        '',
        make('td', 'number', percent(before, whole)),
        make('td', 'number', percent(after, whole)),
        make('td', 'number', signedPercent(after - before, whole)),
        make('td', '', name),
      ),
    ),
  );
  table.id = title.toLowerCase();
  return table;
}
