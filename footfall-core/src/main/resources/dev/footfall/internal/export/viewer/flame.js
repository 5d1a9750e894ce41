import { pathTo, zoomTo } from './branches.js';
import { isDark, kindColour, matchColour } from './colours.js';
import { byId, freshContext } from './dom.js';
import { amount, percent } from './format.js';
import { hideTooltip, showTooltip } from './tooltip.js';

/** @import { Branch } from './branches.js' */
/** @import { Comparison } from './comparison.js' */
/** @import { Profile } from './payload.js' */
/** @typedef {{branch: Branch, row: number, x: number, width: number}} Box */
/** @typedef {{profile: Profile, root: Branch, zoomed: Branch, marked: boolean[], comparison?: Comparison}} Scene */

const ROW = 18;
const LEAST_WIDTH = 0.4;
const TEXT_INSET = 3;
/** Browsers refuse a canvas that is much taller. */
const MAX_PIXELS = 30000;
/** The most callers that are drawn above a zoomed frame, so that there is room for its callees. */
const MAX_CALLERS = 300;
const CALLERS_IN_VIEW = 2;
const CALLEES_IN_VIEW = 3;

/** The flame graph: draws it, and follows the pointer and the arrow keys. */
export class Flame {
  #canvas = byId('flame', HTMLCanvasElement);
  #scroller = /** @type {HTMLElement} */ (this.#canvas.parentElement);
  #onOpen;
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Box[]} */
  #boxes = [];
  /** @type {Box | undefined} */
  #cursor;

  /** @param {(zoom: string, key: string) => void} onOpen is given a frame, and its function */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    this.#canvas.addEventListener('click', (event) => this.#open(this.#boxAt(event)));
    this.#canvas.addEventListener('mousemove', (event) =>
      this.#describe(this.#boxAt(event), event.clientX, event.clientY),
    );
    this.#canvas.addEventListener('mouseleave', hideTooltip);
    this.#canvas.addEventListener('blur', () => {
      hideTooltip();
      this.#draw();
    });
    this.#canvas.addEventListener('focus', () => this.#draw());
    this.#canvas.addEventListener('keydown', (event) => this.#onKey(event));
  }

  /** @param {Scene | undefined} scene nothing to hide the graph */
  show(scene) {
    this.#scene = scene;
    this.#canvas.hidden = !scene;
    hideTooltip();
    if (!scene) return;
    const { zoomed } = scene;
    this.#boxes = layOut(zoomed, this.#canvas.clientWidth);
    this.#cursor = this.#boxes.find((box) => box.branch === zoomed);
    this.#canvas.style.height = `${(this.#boxes[this.#boxes.length - 1].row + 1) * ROW}px`;
    this.#draw();
  }

  /** Scrolls to the zoomed frame, unless it and its first callees can be seen. */
  reveal() {
    const top = (this.#cursor?.row ?? 0) * ROW;
    const { scrollTop, clientHeight } = this.#scroller;
    if (top < scrollTop || top + (CALLEES_IN_VIEW + 2) * ROW > scrollTop + clientHeight)
      this.#scroller.scrollTop = top - CALLERS_IN_VIEW * ROW;
  }

  #draw() {
    if (!this.#scene) return;
    const { profile, root, marked, comparison } = this.#scene;
    const dark = isDark();
    const context = freshContext(this.#canvas);
    context.font = `12px ${getComputedStyle(this.#canvas).fontFamily}`;
    for (const { branch, row, x, width } of this.#boxes) {
      const label = profile.labels[branch.label];
      const plain = comparison?.colour(branch, label, root, dark) ?? kindColour(label, dark);
      context.fillStyle = marked[branch.label] ? matchColour(dark) : plain;
      context.fillRect(x, row * ROW, width > 2 ? width - 1 : width, ROW - 1);
      if (width > 24) {
        context.fillStyle = dark ? '#f2f3f5' : '#14161a';
        context.fillText(
          fitted(context, nameOf(profile, branch), width - 2 * TEXT_INSET),
          x + TEXT_INSET,
          row * ROW + 13,
        );
      }
    }
    if (this.#cursor && this.#canvas.matches(':focus-visible')) {
      context.strokeStyle = dark ? '#fff' : '#000';
      context.lineWidth = 2;
      context.strokeRect(
        this.#cursor.x + 1,
        this.#cursor.row * ROW + 1,
        Math.max(1, this.#cursor.width - 3),
        ROW - 3,
      );
    }
  }

  /** @param {MouseEvent} event */
  #boxAt({ offsetX, offsetY }) {
    const row = Math.floor(offsetY / ROW);
    return this.#boxes.find(
      (box) => box.row === row && offsetX >= box.x && offsetX < box.x + box.width,
    );
  }

  /** @param {Box | undefined} box */
  #open(box) {
    if (!box || !this.#scene) return;
    const label = this.#scene.profile.labels[box.branch.label];
    const key = label && label.kind !== 'thread' ? label.key : '';
    this.#onOpen(zoomTo(this.#scene.profile, box.branch), key);
  }

  /**
   * @param {Box | undefined} box
   * @param {number} x
   * @param {number} y
   */
  #describe(box, x, y) {
    if (box && this.#scene) showTooltip(describeBranch(this.#scene, box.branch), x, y);
    else hideTooltip();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const from = this.#cursor;
    if (
      !from ||
      !['Enter', 'ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'].includes(event.key) ||
      event.altKey
    )
      return;
    event.preventDefault();
    if (event.key === 'Enter') {
      this.#open(from);
      return;
    }
    const to = (this.#cursor = neighbourBox(this.#boxes, from, event.key) ?? from);
    const scroller = this.#scroller;
    scroller.scrollTop = Math.min(
      to.row * ROW,
      Math.max(scroller.scrollTop, (to.row + 3) * ROW - scroller.clientHeight),
    );
    this.#draw();
    const corner = this.#canvas.getBoundingClientRect();
    this.#describe(to, corner.left + to.x, corner.top + (to.row + 0.5) * ROW);
  }
}

/**
 * The boxes that are wide enough to see, row by row and from left to right.
 * @param {Branch} zoomed
 * @param {number} width
 */
function layOut(zoomed, width) {
  const path = pathTo(zoomed);
  path.splice(1, path.length - MAX_CALLERS);
  /** @type {Box[]} */
  const boxes = path.map((branch, row) => ({ branch, row, x: 0, width }));
  for (
    let i = boxes.length - 1;
    i < boxes.length && (boxes[i].row + 2) * ROW * devicePixelRatio < MAX_PIXELS;
    i++
  ) {
    let x = boxes[i].x;
    for (const branch of boxes[i].branch.children()) {
      const share = (width * branch.total) / zoomed.total;
      if (share >= LEAST_WIDTH) boxes.push({ branch, row: boxes[i].row + 1, x, width: share });
      x += share;
    }
  }
  return boxes;
}

/**
 * @param {Box[]} boxes
 * @param {Box} from
 * @param {string} key
 */
function neighbourBox(boxes, from, key) {
  if (key === 'ArrowUp') return boxes.find((box) => box.branch === from.branch.parent);
  if (key === 'ArrowDown')
    return boxes
      .filter((box) => box.branch.parent === from.branch)
      .sort((a, b) => b.width - a.width)[0];
  const beside = boxes[boxes.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)];
  return beside?.row === from.row ? beside : undefined;
}

/**
 * @param {Profile} profile
 * @param {Branch} branch
 */
function nameOf(profile, branch) {
  const label = profile.labels[branch.label];
  return label ? label.name + (label.position && ` (${label.position})`) : 'all';
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} room
 */
function fitted(context, name, room) {
  // The end of a qualified name says most, so namespaces and packages go first.
  const qualifier = /^(\w+::|[a-z]\w*\.(?=.*[A-Z])|[A-Z][\w$]*\.)(?=[\w$~<(])/;
  let text = name;
  while (qualifier.test(text) && context.measureText(text).width > room) {
    text = text.replace(qualifier, '');
  }
  let shown = text;
  for (
    let length = text.length, width;
    length > 0 && (width = context.measureText(shown).width) > room;

  ) {
    length = Math.min(length - 1, Math.floor((length * room) / width));
    shown = `${text.slice(0, length)}…`;
  }
  return shown;
}

/**
 * @param {Scene} scene
 * @param {Branch} branch
 */
function describeBranch({ profile, root, comparison }, branch) {
  const label = profile.labels[branch.label];
  const heading = [nameOf(profile, branch), label?.file ? `${label.file}, ${label.kind}` : ''];
  if (comparison) return [...heading, ...comparison.describe(branch, label, root)];
  const figure = (/** @type {number} */ weight) =>
    `${percent(weight, root.total)} (${amount(weight, profile.unit)})`;
  return [
    ...heading,
    `total ${figure(branch.total)}`,
    branch.self ? `self ${figure(branch.self)}` : '',
  ];
}
