/**
 * All that decides what the page shows. It lives in the URL's fragment, so that a link or a reload
 * gives the same view. An empty string is the default.
 */
const DEFAULTS = {
  /** `inverted` or `table`. */
  view: '',
  event: '',
  search: '',
  /** A pattern for the frames that are left out. */
  hide: '',
  /** The only language whose frames are shown. */
  language: '',
  /** `collapsed` to show a recursion's repeated calls once. */
  recursion: '',
  /** The labels from the root to the zoomed frame, joined by dots. */
  zoom: '',
  /** The first slice of time, a dash, and the one after the last. */
  time: '',
  /** The thread's id, or for an input with none, its name. */
  thread: '',
  /** The key of the function whose details are open. */
  function: '',
  /** The table's column, with a minus for the reverse order. */
  sort: '',
  /** `before` to draw the earlier side of a comparison. */
  side: '',
  theme: '',
};

/** @typedef {typeof DEFAULTS} State */
/** @typedef {(change: Partial<State>) => void} Update */

/** @returns {State} */
export function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  return /** @type {State} */ (
    Object.fromEntries(Object.keys(DEFAULTS).map((key) => [key, given.get(key) ?? '']))
  );
}

/**
 * Typing and dragging replace the current history entry; other changes can be undone with Back.
 * @param {Partial<State>} change
 */
export function writeState(change) {
  const entries = Object.entries({ ...readState(), ...change }).filter(([, value]) => value);
  const url = `#${new URLSearchParams(entries)}`;
  const isContinuous = Object.keys(change).every((key) => ['search', 'hide', 'time'].includes(key));
  history[isContinuous ? 'replaceState' : 'pushState'](null, '', url);
}
