import { make } from './dom.js';

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  return `${((100 * part) / (whole || 1)).toFixed(2)}%`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function signedPercent(part, whole) {
  return (part > 0 ? '+' : '') + percent(part, whole);
}

/** @param {number} value */
export function grouped(value) {
  return value.toLocaleString('en', { maximumFractionDigits: 2 });
}

/**
 * @param {number} weight
 * @param {string} unit
 */
export function amount(weight, unit) {
  if (unit === 'nanoseconds')
    return weight < 1e9 ? `${grouped(weight / 1e6)} ms` : `${grouped(weight / 1e9)} s`;
  if (unit === 'bytes' && weight >= 1e6)
    return weight < 1e9 ? `${grouped(weight / 1e6)} MB` : `${grouped(weight / 1e9)} GB`;
  return unit === 'count' ? grouped(weight) : `${grouped(weight)} ${unit}`;
}

/**
 * A table cell with a percentage on a bar, or an empty one for 0.
 * @param {number} part
 * @param {number} whole
 * @param {number} fullBar
 */
export function shareCell(part, whole, fullBar = whole) {
  const cell = make('td', 'number share', part ? percent(part, whole) : '');
  cell.style.setProperty('--share', percent(part, fullBar));
  return cell;
}
