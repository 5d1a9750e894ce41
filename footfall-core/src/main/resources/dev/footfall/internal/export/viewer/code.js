/** @import { Listing, Profile } from './payload.js' */
/** @import { Selection } from './selection.js' */

/**
 * What a selection holds of one function in one listing.
 * @typedef {object} Code
 * @property {Listing} listing
 * @property {Map<number, number>} weights by site
 * @property {number} self the part of them that is the function's own time
 * @property {number} inlined the part that is in functions inlined in it
 * @property {number} total with the waits and allocations of its own instructions
 * @property {boolean} isInlined whether the listing is of a caller
 */

/**
 * The listings that have code of a function, heaviest first.
 * @param {Listing[]} listings
 * @param {Profile} whole the profile with no frame hidden, which tells what was inlined where
 * @param {Selection} selection
 * @param {{key: string, name: string}} wanted
 */
export function codeOf(listings, whole, selection, { key, name }) {
  /** @type {Code[]} */
  const codes = listings.map((listing) => ({
    listing,
    weights: new Map(),
    self: 0,
    inlined: 0,
    total: 0,
    isInlined: listing.name !== name,
  }));
  const codeOfSite = new Map(
    codes.flatMap((code) => code.listing.rows.map(([, site]) => [site, code])),
  );
  codeOfSite.delete(0);
  selection.cellWeights.forEach((weight, cell) => {
    const [site, leaf] = [whole.cells.site[cell], whole.cells.node[cell]];
    const code = weight > 0 && codeOfSite.get(site);
    const chain = code ? inlineChain(whole, leaf) : [];
    const depth = chain.findIndex((node) => whole.labels[whole.nodes.label[node]].key === key);
    if (!code || depth < 0) return;
    code.weights.set(site, (code.weights.get(site) ?? 0) + weight);
    code.total += weight;
    if (depth > 0) code.inlined += weight;
    else if (chain[0] === leaf) code.self += weight;
    code.isInlined &&= depth < chain.length - 1;
  });
  const sampled = codes.filter((code) => code.total > 0).sort((a, b) => b.total - a.total);
  return sampled.length > 0 ? sampled : codes.filter((code) => code.listing.name === name);
}

/**
 * The nodes of a stack's last instruction, innermost first. A wait's reason or an allocated class
 * is no code, and is passed over.
 * @param {Profile} profile
 * @param {number} leaf
 */
function inlineChain({ labels, nodes }, leaf) {
  const chain = [];
  for (let node = leaf; node > 0; node = nodes.parent[node]) {
    const { language, kind } = labels[nodes.label[node]];
    if (language === '') continue;
    chain.push(node);
    if (kind !== 'inlined') break;
  }
  return chain;
}
