import { labelId } from './payload.js';

/** @import { Profile } from './payload.js' */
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
 * In an input with no threads, the root's one child stands for them, and is not drawn.
 * @param {Profile} profile
 */
function isThreadless({ threads, nodeCount }) {
  return nodeCount > 1 && threads.every(([name]) => name === '');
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
      const first = node === 0 && isThreadless(selection.profile) ? 2 : node + 1;
      for (let child = first; child < end[node]; child = end[child]) {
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
      if (isThreadless(selection.profile)) groups.delete(nodes.label[1]);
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
 * The zoom that leads to a branch.
 * @param {Profile} profile
 * @param {Branch} branch
 */
export function zoomTo({ labels }, branch) {
  return pathTo(branch)
    .slice(1)
    .map((step) => labelId(labels[step.label]))
    .join('.');
}

/**
 * Follows a zoom for as far as it exists, past the frames that are hidden.
 * @param {Profile} profile
 * @param {Branch} root
 * @param {string} zoom
 */
export function follow({ labels, hidden }, root, zoom) {
  const ids = zoom ? zoom.split('.') : [];
  let zoomed = root;
  for (const id of ids.filter((each) => !hidden.has(each))) {
    const child = zoomed.children().find((branch) => labelId(labels[branch.label]) === id);
    if (!child) return { zoomed, isExact: false };
    zoomed = child;
  }
  return { zoomed, isExact: !hidden.has(ids[ids.length - 1]) };
}
