import { labelId, withEnds } from './payload.js';
import { nameTest } from './selection.js';

/** @import { Label, Profile } from './payload.js' */
/** @import { State } from './state.js' */

/**
 * A node of the tree that is being made.
 * @typedef {object} Kept
 * @property {number} label
 * @property {Kept | undefined} parent
 * @property {Map<number, Kept>} children by label
 * @property {boolean} isFirst whether none of its callers is the same function
 * @property {number} number its place when parents come first
 */

/** @type {Label} */
const ALL_HIDDEN = {
  name: '[hidden]',
  file: '',
  kind: 'unnamed',
  position: '',
  language: '',
  key: '[hidden]\n',
};

/**
 * The languages of a profile's code.
 * @param {Profile} profile
 */
export function languagesOf({ labels }) {
  return [...new Set(labels.map((label) => label.language))].filter(Boolean).sort();
}

/**
 * The profile without the frames that the reader has hidden. Their samples go to their callers.
 * @param {Profile} profile
 * @param {State} state
 * @returns {Profile}
 */
export function reshape(profile, state) {
  if (!state.hide && !state.language && !state.recursion) return profile;
  const labels = [...profile.labels, ALL_HIDDEN];
  const isHidden = hiddenLabels(labels, state);
  const root = newNode(-1, undefined, true);
  const keptOf = [root];
  for (let node = 1; node < profile.nodeCount; node++) {
    const [label, caller] = [profile.nodes.label[node], keptOf[profile.nodes.parent[node]]];
    keptOf[node] = isHidden[label]
      ? caller
      : callee(caller, label, labels, Boolean(state.recursion));
  }
  const leaves = Array.from(profile.cells.node, (node) =>
    keptOf[node].parent === root
      ? callee(keptOf[node], labels.length - 1, labels, false)
      : keptOf[node],
  );
  const nodes = numberNodes(root, labels);
  const cells = { ...profile.cells, node: Float64Array.from(leaves, (leaf) => leaf.number) };
  const hidden = new Set(labels.filter((_, label) => isHidden[label]).map(labelId));
  return { ...profile, labels, hidden, nodes, nodeCount: nodes.label.length, cells };
}

/**
 * A label with no language is no code: a thread, a reason for waiting, or an allocated class.
 * @param {Label[]} labels
 * @param {State} state
 */
function hiddenLabels(labels, state) {
  const matches = nameTest(state.hide);
  return labels.map(
    ({ name, kind, language }) =>
      (state.hide !== '' && kind !== 'thread' && matches(name)) ||
      (state.language !== '' && language !== '' && language !== state.language),
  );
}

/**
 * @param {number} label
 * @param {Kept | undefined} parent
 * @param {boolean} isFirst
 * @returns {Kept}
 */
function newNode(label, parent, isFirst) {
  return { label, parent, children: new Map(), isFirst, number: 0 };
}

/**
 * As in the command, a recursive call joins its function's latest one, unless a function between
 * the two would then be gone from the stack.
 * @param {Kept} caller
 * @param {number} label
 * @param {Label[]} labels
 * @param {boolean} collapses
 */
function callee(caller, label, labels, collapses) {
  const known = caller.children.get(label);
  if (known) return known;
  let isFirst = true;
  let losesFunction = false;
  for (let above = caller; collapses && isFirst && above.parent; above = above.parent) {
    isFirst = labels[above.label].key !== labels[label].key;
    if (!isFirst && !losesFunction) return above;
    losesFunction ||= above.isFirst;
  }
  const node = newNode(label, caller, isFirst);
  caller.children.set(label, node);
  return node;
}

/**
 * Lays the tree out as a profile's nodes are: parents first, and siblings by name.
 * @param {Kept} root
 * @param {Label[]} labels
 */
function numberNodes(root, labels) {
  /** @type {Kept[]} */
  const ordered = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    node.number = ordered.push(node) - 1;
    const lastFirst = [...node.children.values()].sort((a, b) =>
      labels[a.label].key < labels[b.label].key ? 1 : -1,
    );
    for (const child of lastFirst) pending.push(child);
  }
  return {
    label: Int32Array.from(ordered, (node) => node.label),
    ...withEnds(Int32Array.from(ordered, (node) => node.parent?.number ?? 0)),
  };
}
