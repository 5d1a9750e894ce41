/** @import { Selection } from './selection.js' */

/**
 * A frame of a flame graph. Its children are made when they are first drawn, so that the cost
 * follows what is visible and not the size of the profile.
 * @typedef {object} Branch
 * @property {number} label -1 for the root
 * @property {Branch | null} parent
 * @property {number} total
 * @property {number} self
 * @property {number} before the earlier total, in a comparison
 * @property {number} after
 * @property {() => Branch[]} children
 */

/**
 * @template T
 * @param {() => T} compute
 */
function once(compute) {
  /** @type {T | undefined} */
  let value;
  return () => (value ??= compute());
}

/**
 * The tree from callers down to callees.
 * @param {Selection} selection
 * @param {number} node
 * @param {Branch | null} parent
 * @returns {Branch}
 */
export function topDown(selection, node = 0, parent = null) {
  const { label, end } = selection.profile.nodes;
  /** @type {Branch} */
  const branch = {
    label: label[node],
    parent,
    total: selection.total[node],
    self: selection.self[node],
    before: selection.before.total[node],
    after: selection.after.total[node],
    children: once(() => {
      const children = [];
      for (let child = node + 1; child < end[node]; child = end[child]) {
        if (selection.total[child] > 0) children.push(topDown(selection, child, branch));
      }
      return children;
    }),
  };
  return branch;
}

/**
 * The tree from the sampled functions up to their callers, heaviest first.
 * @param {Selection} selection
 */
export function bottomUp(selection) {
  const leaves = [];
  for (let node = 1; node < selection.self.length; node++) {
    if (selection.before.self[node] > 0 || selection.after.self[node] > 0) leaves.push(node);
  }
  return callersOf(selection, -1, null, leaves, leaves);
}

/**
 * @param {Selection} selection
 * @param {number} label
 * @param {Branch | null} parent
 * @param {number[]} leaves the stacks that pass through this branch
 * @param {number[]} next for each of them, its next node on the way to the root
 * @returns {Branch}
 */
function callersOf(selection, label, parent, leaves, next) {
  const { nodes } = selection.profile;
  const sum = (/** @type {Float64Array} */ weights) =>
    leaves.reduce((total, leaf) => total + weights[leaf], 0);
  const total = sum(selection.self);
  /** @type {Branch} */
  const branch = {
    label,
    parent,
    total,
    self: parent?.label === -1 ? total : 0,
    before: sum(selection.before.self),
    after: sum(selection.after.self),
    children: once(() => {
      const groups = Map.groupBy(leaves.keys(), (i) => nodes.label[next[i]]);
      groups.delete(-1);
      return [...groups]
        .map(([caller, members]) =>
          callersOf(
            selection,
            caller,
            branch,
            members.map((i) => leaves[i]),
            members.map((i) => nodes.parent[next[i]]),
          ),
        )
        .filter((child) => child.total > 0)
        .sort((a, b) => b.total - a.total);
    }),
  };
  return branch;
}

/**
 * The root and the branches from it down to this one.
 * @param {Branch} branch
 */
export function pathTo(branch) {
  const path = [];
  for (let step = /** @type {Branch | null} */ (branch); step; step = step.parent) path.push(step);
  return path.reverse();
}

/**
 * Follows a path of labels for as far as it exists.
 * @param {Branch} root
 * @param {string} zoom
 */
export function follow(root, zoom) {
  let branch = root;
  for (const label of zoom.split('.')) {
    const child = branch.children().find((candidate) => String(candidate.label) === label);
    if (!child) break;
    branch = child;
  }
  return branch;
}
