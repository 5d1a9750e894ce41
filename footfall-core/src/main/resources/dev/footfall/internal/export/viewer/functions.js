/** @import { Label } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @typedef {{label: Label, self: number, total: number, selfBefore: number, totalBefore: number, end: number}} Cost */

/**
 * The cost of each function, by its key. Inlined copies and lines count together, and a recursive
 * stack counts once.
 * @param {Selection} selection
 */
export function functionCosts({ profile, before, after }) {
  /** @type {Map<string, Cost>} */
  const costs = new Map();
  const costOfLabel = profile.labels.map((label) => {
    const cost = costs.get(label.key) ?? {
      label,
      self: 0,
      total: 0,
      selfBefore: 0,
      totalBefore: 0,
      end: 0,
    };
    if (label.kind !== 'thread') costs.set(label.key, cost);
    return cost;
  });
  for (let node = 1; node < profile.nodeCount; node++) {
    const cost = costOfLabel[profile.nodes.label[node]];
    cost.self += after.self[node];
    cost.selfBefore += before.self[node];
    if (node >= cost.end) {
      cost.total += after.total[node];
      cost.totalBefore += before.total[node];
      cost.end = profile.nodes.end[node];
    }
  }
  return costs;
}

/**
 * Who calls a function and whom it calls, heaviest first.
 * @param {Selection} selection
 * @param {string} key
 */
export function neighbours({ profile, total }, key) {
  const { labels, nodes } = profile;
  const [callers, callees] = [new Tally(), new Tally()];
  for (let node = 1; node < total.length; node++) {
    const own = labels[nodes.label[node]];
    const caller = labels[nodes.label[nodes.parent[node]]];
    if (!caller || caller.kind === 'thread' || total[node] === 0) continue;
    if (own.key === key) callers.add(caller, total[node], node, nodes.end[node]);
    if (caller.key === key) callees.add(own, total[node], node, nodes.end[node]);
  }
  return { callers: callers.sorted(), callees: callees.sorted() };
}

/** Sums the weights of calls by function, and skips a call that lies inside one already counted. */
class Tally {
  /** @type {Map<string, {label: Label, weight: number, end: number}>} */
  #sums = new Map();

  /**
   * @param {Label} label
   * @param {number} weight
   * @param {number} node
   * @param {number} end
   */
  add(label, weight, node, end) {
    const sum = this.#sums.get(label.key) ?? { label, weight: 0, end: 0 };
    if (node >= sum.end) this.#sums.set(label.key, { label, weight: sum.weight + weight, end });
  }

  sorted() {
    return [...this.#sums.values()].sort((a, b) => b.weight - a.weight);
  }
}
