/** @import { Label } from './payload.js' */

/** @type {Record<string, number>} */
const HUES = { native: 24, inlined: 187, jit: 112, interpreted: 262, kernel: 50 };
const SLOWER = 4;
const FASTER = 218;
const MATCH = 302;

export function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
}

/**
 * @param {number} hue
 * @param {number} strength from 0 for grey to 1
 * @param {boolean} dark
 * @param {number} shade from 0 to 1, to tell neighbours apart
 */
function paint(hue, strength, dark, shade = 0.5) {
  const lightness = dark ? 25 + 7 * strength + 7 * shade : 84 - 15 * strength + 8 * shade;
  return `hsl(${hue + 10 * shade - 5} ${(dark ? 52 : 82) * strength}% ${lightness}%)`;
}

/**
 * @param {Label | undefined} label
 * @param {boolean} dark
 */
export function kindColour(label, dark) {
  let hash = 0;
  for (const letter of label?.name.slice(-24) ?? '')
    hash = (hash * 31 + letter.charCodeAt(0)) % 997;
  const hue = HUES[label?.kind ?? ''];
  return hue === undefined ? paint(0, 0, dark) : paint(hue, 1, dark, hash / 997);
}

/**
 * Red for growth, blue for shrinkage, and grey for neither.
 * @param {number} sign
 * @param {number} size the change as a share of the frame; a quarter or more is the strongest
 * @param {boolean} dark
 */
export function changeColour(sign, size, dark) {
  return paint(sign > 0 ? SLOWER : FASTER, sign === 0 ? 0 : Math.min(1, 0.5 + 2 * size), dark);
}

/** @param {boolean} dark */
export function matchColour(dark) {
  return paint(MATCH, 1, dark);
}

/**
 * Each colour's name and an example of it.
 * @param {boolean} isComparison
 * @param {boolean} dark
 */
export function legend(isComparison, dark) {
  const hues = isComparison ? { slower: SLOWER, faster: FASTER } : HUES;
  return Object.entries(hues).map(([name, hue]) => ({
    name: name === 'jit' ? 'JIT' : name,
    colour: paint(hue, 1, dark),
  }));
}
