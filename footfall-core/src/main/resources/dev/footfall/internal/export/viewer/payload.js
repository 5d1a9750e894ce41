/**
 * What footfall wrote into the page.
 * @typedef {object} Payload
 * @property {string} title
 * @property {string[]} remarks
 * @property {PackedProfile[]} profiles one for each event
 * @property {Listing[]} listings
 * @property {boolean} hasSource
 * @property {PackedComparison} [comparison]
 *
 * @typedef {object} PackedComparison
 * @property {string[]} summary the verdict, and then how it was reached
 * @property {number} growth the real change of the whole, in percent
 * @property {boolean} isJudged
 * @property {{name: string, verdict: string, change: number}[]} changes the real ones, causes first
 *
 * @typedef {object} PackedProfile
 * @property {string} event
 * @property {string} unit
 * @property {number} period the mean weight of a sample
 * @property {number} sliceNanos
 * @property {number} sliceCount
 * @property {number} untimed the part of the weight, from 0 to 1, that has no time
 * @property {number} nodeCount
 * @property {number} cellCount
 * @property {number} entryCount
 * @property {[string, number, number][]} threads command, process id and thread id
 * @property {(string | number)[]} labels for each a name, then file, kind, position and language as `words`
 * @property {string[]} words
 * @property {string} numbers the columns that `unpack` reads, deflated and in base 64
 *
 * @typedef {object} Listing
 * @property {string} name
 * @property {string[]} summary
 * @property {Row[]} rows
 * @property {[string, string][]} lines position and text
 * @property {string[][]} scopes each the functions that some code is inlined in, and its own
 *
 * @typedef {[kind: string, site: number, address: string, arrows: string, text: string, remark: string, line: number, scope: number]} Row
 * @typedef {{name: string, file: string, kind: string, position: string, language: string, key: string}} Label
 * @typedef {Awaited<ReturnType<typeof unpack>>} Profile
 */

const LABEL_FIELDS = 5;

/** Stands for the thread in an input that has none. */
export const NO_THREAD = '[no thread]';

/**
 * Unpacks one event. Nodes are its call tree, parents first, with the root at 0. A cell is a node
 * in one thread at one site, and has an entry for each slice of time in which it was sampled. A site
 * is an instruction of the listings, or 0.
 * @param {PackedProfile} packed
 */
export async function unpack(packed) {
  const column = columnReader(await inflate(packed.numbers));
  const depths = column(packed.nodeCount - 1);
  const nodes = { label: new Int32Array(packed.nodeCount).fill(-1), ...linkNodes(depths) };
  nodes.label.set(column(packed.nodeCount - 1), 1);
  const cells = {
    node: column(packed.cellCount),
    thread: column(packed.cellCount),
    length: column(packed.cellCount),
    baseline: column(packed.cellCount),
  };
  const entries = {
    slice: column(packed.entryCount),
    samples: column(packed.entryCount),
    weight: column(packed.entryCount),
  };
  const site = column(packed.cellCount);
  for (let cell = 0, entry = 0; cell < packed.cellCount; cell++) {
    if (cell > 0) cells.node[cell] += cells.node[cell - 1];
    for (let i = 0; i < cells.length[cell]; i++, entry++) {
      if (i > 0) entries.slice[entry] += entries.slice[entry - 1];
      const zigzag = entries.weight[entry];
      entries.weight[entry] =
        entries.samples[entry] * packed.period + (zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2);
    }
  }
  const hidden = /** @type {Set<string>} the ids of labels that were left out */ (new Set());
  return {
    ...packed,
    labels: readLabels(packed),
    hidden,
    nodes,
    cells: { ...cells, site },
    entries,
  };
}

/** @param {PackedProfile} packed */
function readLabels({ labels, words }) {
  /** @type {Label[]} */
  const read = [];
  for (let i = 0; i < labels.length; i += LABEL_FIELDS) {
    const [name, file] = [String(labels[i]) || NO_THREAD, words[Number(labels[i + 1])]];
    read.push({
      name,
      file,
      kind: words[Number(labels[i + 2])],
      position: words[Number(labels[i + 3])],
      language: words[Number(labels[i + 4])],
      key: `${name}\n${file}`,
    });
  }
  return read;
}

/**
 * A short name for a label that is the same in every event, so that a zoom carries over.
 * @param {Label} label
 */
export function labelId({ key, kind, position }) {
  let hash = 0;
  for (const letter of `${key}\n${kind}\n${position}`)
    hash = (hash * 65599 + letter.charCodeAt(0)) % 4294967291;
  return hash.toString(36);
}

/**
 * @param {Float64Array} depths of the nodes after the root
 */
function linkNodes(depths) {
  const parent = new Int32Array(depths.length + 1);
  const path = [0];
  depths.forEach((depth, i) => {
    parent[i + 1] = path[depth];
    path[depth + 1] = i + 1;
  });
  return withEnds(parent);
}

/**
 * Each node's parent, and the node that follows its last descendant.
 * @param {Int32Array} parent
 */
export function withEnds(parent) {
  const end = Int32Array.from(parent, (_, node) => node + 1);
  for (let node = parent.length - 1; node > 0; node--)
    end[parent[node]] = Math.max(end[parent[node]], end[node]);
  return { parent, end };
}

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Reads LEB128 numbers. They can pass 32 bits, so it multiplies rather than shifts.
 * @param {Uint8Array} bytes
 */
function columnReader(bytes) {
  let at = 0;
  return (/** @type {number} */ count) => {
    const values = new Float64Array(count);
    for (let i = 0; i < count; i++) {
      for (let scale = 1, more = true; more; scale *= 128) {
        values[i] += (bytes[at] & 127) * scale;
        more = bytes[at++] > 127;
      }
    }
    return values;
  };
}
