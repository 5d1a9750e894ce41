import { byId, freshContext, make, makeButton, pagedRows } from './dom.js';
import { percent } from './format.js';
import { sliceRange, threadKey, threadName, toSeconds } from './selection.js';

/** @import { Profile } from './payload.js' */
/** @import { State, Update } from './state.js' */
/** @typedef {{key: string, name: string, weight: number, slices: Float64Array}} Track */

const PAGE_TRACKS = 64;
const LEAST_DRAG = 3;

/** One track for each thread, with its weight over time. Dragging across any selects a time. */
export class Timeline {
  #profile;
  #update;
  #tracks;
  #pages;
  #peak;
  /** @type {{track: Track, button: HTMLButtonElement, canvas: HTMLCanvasElement}[]} */
  #rows = [];
  #from = byId('from', HTMLInputElement);
  #to = byId('to', HTMLInputElement);
  #thread = '';
  #range;

  /**
   * @param {Profile} profile
   * @param {Profile[]} profiles all events, whose threads are listed too, so that none goes missing
   * @param {Update} update
   */
  constructor(profile, profiles, update) {
    this.#profile = profile;
    this.#update = update;
    this.#range = sliceRange(profile, '');
    this.#tracks = tracksOf(profile, profiles);
    this.#peak = this.#tracks.reduce((peak, track) => Math.max(peak, ...track.slices), 0);
    const list = make('div', '');
    this.#pages = pagedRows(list, this.#tracks, PAGE_TRACKS, 'thread', (track) =>
      this.#makeRow(track),
    );
    this.#pages.more.addEventListener('click', () => this.#paint(this.#range));
    byId('tracks', HTMLElement).replaceChildren(list, this.#pages.more);
    byId('timeline', HTMLElement).hidden = profile.sliceCount < 2;
    this.#from.onchange = () => this.#type(this.#from);
    this.#to.onchange = () => this.#type(this.#to);
    byId('all-time', HTMLElement).onclick = () => update({ time: '' });
  }

  /** @param {State} state */
  show(state) {
    const isNewThread = state.thread !== this.#thread;
    const place = this.#tracks.findIndex((track) => track.key === state.thread);
    this.#thread = state.thread;
    this.#range = sliceRange(this.#profile, state.time);
    this.#from.value = toSeconds(this.#profile, this.#range.from);
    this.#to.value = toSeconds(this.#profile, this.#range.to);
    byId('all-time', HTMLButtonElement).disabled = state.time === '';
    byId('refusal', HTMLElement).textContent = '';
    this.#pages.showUpTo(place);
    this.#paint(this.#range);
    if (isNewThread) this.#rows[place]?.button.scrollIntoView({ block: 'nearest' });
  }

  /** @param {Track} track */
  #makeRow(track) {
    const button = makeButton(track.name, () =>
      this.#update({ thread: this.#thread === track.key ? '' : track.key }),
    );
    button.title = track.name;
    const canvas = make('canvas', '');
    canvas.addEventListener('pointerdown', (event) => this.#drag(canvas, event));
    this.#rows.push({ track, button, canvas });
    return [button, canvas];
  }

  /**
   * Only a finished drag with the main button changes the selection.
   * @param {HTMLCanvasElement} canvas
   * @param {PointerEvent} start
   */
  #drag(canvas, start) {
    if (start.button !== 0 || !start.isPrimary || start.ctrlKey) return;
    const { left, width } = canvas.getBoundingClientRect();
    const rangeTo = (/** @type {PointerEvent} */ event) => {
      const [first, last] = [start.clientX, event.clientX]
        .sort((a, b) => a - b)
        .map((x) => Math.min(1, Math.max(0, (x - left) / width)) * this.#profile.sliceCount);
      const isDrag = Math.abs(event.clientX - start.clientX) >= LEAST_DRAG && first < last;
      return isDrag ? { from: Math.floor(first), to: Math.ceil(last) } : this.#range;
    };
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = (event) => this.#paint(rangeTo(event));
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      this.#choose(event.type === 'pointerup' ? rangeTo(event) : this.#range);
    };
  }

  /**
   * The bound that was typed holds. If it passes the other, that one goes to its end of the time.
   * @param {HTMLInputElement} field
   */
  #type(field) {
    const { sliceCount, sliceNanos } = this.#profile;
    const isFrom = field === this.#from;
    const seconds = field.value === '' ? (isFrom ? 0 : Infinity) : field.valueAsNumber;
    const slice = Math.min(sliceCount, Math.max(0, Math.round((seconds * 1e9) / sliceNanos)));
    const { from, to } = this.#range;
    const range = isFrom
      ? { from: slice, to: slice < to ? to : sliceCount }
      : { from: slice > from ? from : 0, to: slice };
    const isValid = range.from < range.to && !field.validity.badInput;
    this.#choose(isValid ? range : this.#range);
    if (!isValid) {
      const end = toSeconds(this.#profile, sliceCount);
      byId('refusal', HTMLElement).textContent = `Not changed: give a range within 0 to ${end} s.`;
    }
  }

  /** @param {{from: number, to: number}} range */
  #choose({ from, to }) {
    this.#update({ time: to - from < this.#profile.sliceCount ? `${from}-${to}` : '' });
  }

  /** @param {{from: number, to: number}} range */
  #paint({ from, to }) {
    const weightOf = (/** @type {Track} */ track) =>
      track.slices.subarray(from, to).reduce((sum, weight) => sum + weight, 0);
    const whole = this.#tracks.reduce((sum, track) => sum + weightOf(track), 0);
    // All text is set first, so that the page is laid out once and not for each row.
    for (const { track, button } of this.#rows) {
      button.ariaPressed = String(track.key === this.#thread);
      button.textContent = `${percent(weightOf(track), whole)} ${track.name}`;
    }
    for (const { track, canvas } of this.#rows) {
      const [height, width] = [canvas.clientHeight, canvas.clientWidth / this.#profile.sliceCount];
      const context = freshContext(canvas);
      const isChosen = !this.#thread || track.key === this.#thread;
      const edge = (/** @type {number} */ slice) => Math.round(slice * width);
      context.fillStyle = getComputedStyle(canvas).color;
      track.slices.forEach((weight, slice) => {
        if (weight === 0) return;
        const bar = Math.ceil((height * weight) / this.#peak);
        context.globalAlpha = isChosen && slice >= from && slice < to ? 0.75 : 0.18;
        context.fillRect(
          edge(slice),
          height - bar,
          Math.max(1, edge(slice + 1) - edge(slice)),
          bar,
        );
      });
      context.globalAlpha = to - from < this.#profile.sliceCount ? 0.15 : 0;
      context.fillRect(edge(from), 0, edge(to) - edge(from), height);
    }
  }
}

/**
 * The heaviest thread comes first. One that changed its name has its latest.
 * @param {Profile} profile
 * @param {Profile[]} profiles
 */
function tracksOf({ threads, cells, entries, cellCount, sliceCount }, profiles) {
  /** @type {Map<string, Track>} */
  const tracks = new Map();
  const trackOf = (/** @type {Profile['threads'][0]} */ thread) => {
    const key = threadKey(thread);
    const track = tracks.get(key) ?? {
      key,
      name: '',
      weight: 0,
      slices: new Float64Array(sliceCount),
    };
    track.name = threadName(thread);
    tracks.set(key, track);
    return track;
  };
  for (const other of profiles) other.threads.forEach(trackOf);
  const trackOfThread = threads.map(trackOf);
  for (let cell = 0, entry = 0; cell < cellCount; cell++) {
    const track = trackOfThread[cells.thread[cell]];
    for (const end = entry + cells.length[cell]; entry < end; entry++) {
      track.slices[entries.slice[entry]] += entries.weight[entry];
      track.weight += entries.weight[entry];
    }
  }
  return [...tracks.values()].sort((a, b) => b.weight - a.weight);
}
