import { byId } from './dom.js';

const tooltip = byId('tooltip', HTMLElement);
const MARGIN = 14;

/**
 * Shows lines of text near a point of the window, and inside the window.
 * @param {string[]} lines
 * @param {number} x
 * @param {number} y
 */
export function showTooltip(lines, x, y) {
  tooltip.textContent = lines.filter(Boolean).join('\n');
  tooltip.hidden = false;
  tooltip.style.left = '0';
  tooltip.style.left = `${Math.max(0, Math.min(x + MARGIN, innerWidth - tooltip.offsetWidth - MARGIN))}px`;
  const fitsBelow = y + MARGIN + tooltip.offsetHeight < innerHeight;
  tooltip.style.top = `${fitsBelow ? y + MARGIN : y - MARGIN - tooltip.offsetHeight}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
