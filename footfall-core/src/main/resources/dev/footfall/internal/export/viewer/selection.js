import { NO_THREAD } from './payload.js';

/** @import { Profile } from './payload.js' */
/** @import { State } from './state.js' */
/** @typedef {ReturnType<typeof select>} Selection */

/**
 * @param {Profile} profile
 * @param {string} time
 */
export function sliceRange(profile, time) {
  const [from, to] = time.split('-').map(Number);
  return from >= 0 && to > from ? { from, to } : { from: 0, to: profile.sliceCount };
}

/**
 * Where a slice starts, with enough digits to tell it from the next.
 * @param {Profile} profile
 * @param {number} slice
 */
export function toSeconds({ sliceNanos }, slice) {
  return String(Number(((slice * sliceNanos) / 1e9).toPrecision(4)));
}

/** @param {[string, number, number]} thread */
export function threadKey([command, , tid]) {
  return tid < 0 ? command || NO_THREAD : String(tid);
}

/** @param {[string, number, number]} thread */
export function threadName([command, , tid]) {
  return tid < 0 ? command || NO_THREAD : `${command} ${tid}`.trim();
}

/**
 * The chosen thread and time in words, or nothing.
 * @param {Profile[]} profiles
 * @param {State} state
 */
export function scopeOf(profiles, { thread, time }) {
  const known = profiles.flatMap(({ threads }) => threads).findLast((t) => threadKey(t) === thread);
  const { from, to } = sliceRange(profiles[0], time);
  const [start, end] = [from, to].map((slice) => toSeconds(profiles[0], slice));
  const where = thread && ` in ${known ? threadName(known) : `thread ${thread}`}`;
  return where + (time && ` from ${start} to ${end} s`);
}

/**
 * The weight of every node within the chosen time and thread. `self` and `total` decide widths;
 * in a comparison, `before` and `after` hold both sides.
 * @param {Profile} profile
 * @param {State} state
 */
export function select(profile, state) {
  const { cells, entries, nodeCount } = profile;
  const { from, to } = sliceRange(profile, state.time);
  const chosen = profile.threads.map(
    (thread) => !state.thread || threadKey(thread) === state.thread,
  );
  const [earlier, later] = [new Float64Array(nodeCount), new Float64Array(nodeCount)];
  const cellWeights = new Float64Array(profile.cellCount);
  let samples = 0;
  for (let cell = 0, start = 0; cell < profile.cellCount; start += cells.length[cell++]) {
    if (!chosen[cells.thread[cell]]) continue;
    earlier[cells.node[cell]] += cells.baseline[cell];
    for (let entry = start; entry < start + cells.length[cell]; entry++) {
      if (entries.slice[entry] >= from && entries.slice[entry] < to) {
        cellWeights[cell] += entries.weight[entry];
        samples += entries.samples[entry];
      }
    }
    later[cells.node[cell]] += cellWeights[cell];
  }
  const [before, after] = [withTotals(profile, earlier), withTotals(profile, later)];
  return {
    profile,
    samples,
    cellWeights,
    before,
    after,
    ...(state.side === 'before' ? before : after),
  };
}

/**
 * @param {Profile} profile
 * @param {Float64Array} self
 */
function withTotals({ nodes }, self) {
  const total = self.slice();
  for (let node = total.length - 1; node > 0; node--) total[nodes.parent[node]] += total[node];
  return { self, total };
}

/** @param {string} text */
export function isPattern(text) {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

/**
 * A test of names. Text that is no regular expression, such as `operator(`, is taken as it is.
 * @param {string} search
 * @returns {(name: string) => boolean}
 */
export function nameTest(search) {
  if (!isPattern(search)) return (name) => name.includes(search);
  const pattern = new RegExp(search);
  return (name) => pattern.test(name);
}

/**
 * The weight of the stacks that have a marked label, each counted once.
 * @param {Selection} selection
 * @param {boolean[]} marked
 */
export function markedWeight({ profile, total }, marked) {
  let weight = 0;
  for (let node = 1; node < total.length; ) {
    const isMarked = marked[profile.nodes.label[node]];
    if (isMarked) weight += total[node];
    node = isMarked ? profile.nodes.end[node] : node + 1;
  }
  return weight;
}
