import { byId, freshContext, make, makeButton, refill } from './dom.js';
import { percent } from './format.js';
import { sliceRange, threadKey } from './selection.js';

/** @import { Profile } from './payload.js' */
/** @import { State, Update } from './state.js' */
/** @typedef {{key: string, name: string, weight: number, slices: Float64Array}} Track */

const MAX_TRACKS = 64;
const LEAST_DRAG = 3;

/** One track for each thread, with its weight over time. Dragging across any selects a time. */
export class Timeline {
  #profile;
  #update;
  /** @type {{track: Track, button: HTMLButtonElement, canvas: HTMLCanvasElement}[]} */
  #rows;
  #peak = 0;
  #thread = '';

  /**
   * @param {Profile} profile
   * @param {Update} update
   */
  constructor(profile, update) {
    this.#profile = profile;
    this.#update = update;
    const tracks = tracksOf(profile);
    const whole = tracks.reduce((sum, track) => sum + track.weight, 0);
    this.#rows = tracks.slice(0, MAX_TRACKS).map((track) => this.#makeRow(track, whole));
    const rest =
      tracks.length > MAX_TRACKS
        ? [make('p', '', `and ${tracks.length - MAX_TRACKS} lighter threads`)]
        : [];
    refill(
      byId('tracks', HTMLElement),
      ...this.#rows.flatMap(({ button, canvas }) => [button, canvas]),
      ...rest,
    );
    byId('timeline', HTMLElement).hidden = profile.sliceCount < 2;
    const [from, to] = [byId('from', HTMLInputElement), byId('to', HTMLInputElement)];
    from.onchange = to.onchange = () =>
      this.#choose(this.#toSlice(from.valueAsNumber), this.#toSlice(to.valueAsNumber));
  }

  /** @param {State} state */
  show(state) {
    const range = sliceRange(this.#profile, state.time);
    this.#thread = state.thread;
    byId('from', HTMLInputElement).value = this.#toSeconds(range.from);
    byId('to', HTMLInputElement).value = this.#toSeconds(range.to);
    this.#paint(range.from, range.to);
  }

  /**
   * @param {Track} track
   * @param {number} whole
   */
  #makeRow(track, whole) {
    const button = makeButton(`${percent(track.weight, whole)} ${track.name}`, () =>
      this.#update({ thread: this.#thread === track.key ? '' : track.key, zoom: '' }),
    );
    button.title = track.name;
    const canvas = make('canvas', '');
    canvas.addEventListener('pointerdown', (event) => this.#drag(canvas, event));
    this.#peak = Math.max(this.#peak, ...track.slices);
    return { track, button, canvas };
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {PointerEvent} start
   */
  #drag(canvas, start) {
    const slices = (/** @type {PointerEvent} */ event) => {
      const [left, right] = [start.offsetX, event.offsetX]
        .sort((a, b) => a - b)
        .map((x) => (x / canvas.clientWidth) * this.#profile.sliceCount);
      return { from: Math.floor(left), to: Math.ceil(right) };
    };
    canvas.setPointerCapture(start.pointerId);
    canvas.onpointermove = (event) => this.#paint(slices(event).from, slices(event).to);
    canvas.onpointerup = canvas.onpointercancel = (event) => {
      canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
      if (event.type !== 'pointerup' || Math.abs(event.offsetX - start.offsetX) < LEAST_DRAG)
        this.#update({ time: '' });
      else this.#choose(slices(event).from, slices(event).to);
    };
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  #choose(first, end) {
    const [from, to] = [Math.max(0, first), Math.min(this.#profile.sliceCount, end)];
    this.#update({
      time: from < to && to - from < this.#profile.sliceCount ? `${from}-${to}` : '',
    });
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  #paint(from, to) {
    for (const { track, button, canvas } of this.#rows) {
      button.ariaPressed = String(track.key === this.#thread);
      const context = freshContext(canvas);
      const [height, width] = [canvas.clientHeight, canvas.clientWidth / this.#profile.sliceCount];
      const isChosen = !this.#thread || track.key === this.#thread;
      const edge = (/** @type {number} */ slice) => Math.round(slice * width);
      context.fillStyle = getComputedStyle(canvas).color;
      track.slices.forEach((weight, slice) => {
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

  /** @param {number} seconds */
  #toSlice(seconds) {
    return Math.round((seconds * 1e9) / this.#profile.sliceNanos);
  }

  /** @param {number} slice */
  #toSeconds(slice) {
    return String(Number(((slice * this.#profile.sliceNanos) / 1e9).toPrecision(4)));
  }
}

/**
 * The heaviest thread comes first. One that changed its name has its latest.
 * @param {Profile} profile
 */
function tracksOf({ threads, cells, entries, cellCount, sliceCount }) {
  /** @type {Map<string, Track>} */
  const tracks = new Map();
  const trackOfThread = threads.map((thread) => {
    const key = threadKey(thread);
    const track = tracks.get(key) ?? {
      key,
      name: '',
      weight: 0,
      slices: new Float64Array(sliceCount),
    };
    track.name = thread[2] < 0 ? thread[0] : `${thread[0]} ${thread[2]}`;
    tracks.set(key, track);
    return track;
  });
  for (let cell = 0, entry = 0; cell < cellCount; cell++) {
    const track = trackOfThread[cells.thread[cell]];
    for (const end = entry + cells.length[cell]; entry < end; entry++) {
      track.slices[entries.slice[entry]] += entries.weight[entry];
      track.weight += entries.weight[entry];
    }
  }
  return [...tracks.values()].sort((a, b) => b.weight - a.weight);
}
