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
  /** The ids of the labels from the root to the zoomed frame, joined by dots. */
  zoom: '',
  /** The same for the inverted graph. */
  invertedZoom: '',
  /** The first slice of time, a dash, and the one after the last. */
  time: '',
  /** The thread's id, or for an input with none, its name. */
  thread: '',
  /** The key of the function whose details are open. */
  function: '',
  /** The number of the listing that the details show. */
  code: '',
  /** The table's column, with a minus for the reverse order. */
  sort: '',
  /** `before` to draw the earlier side of a comparison. */
  side: '',
  theme: '',
};

/** @typedef {typeof DEFAULTS} State */
/** @typedef {(change: Partial<State>) => void} Update */

/** The field whose typing made the current history entry, for as long as that goes on. */
let typedField = '';

/** @returns {State} */
export function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  return /** @type {State} */ (
    Object.fromEntries(Object.keys(DEFAULTS).map((key) => [key, given.get(key) ?? '']))
  );
}

/**
 * Makes one history entry for each step that changes something. What is typed in one go is a step.
 * @param {Partial<State>} change
 * @param {string} field the one that is being typed in, if any
 */
export function writeState(change, field = '') {
  const [before, after] = [readState(), { ...readState(), ...change }].map(
    (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`,
  );
  if (after === before) return;
  history[field && field === typedField ? 'replaceState' : 'pushState'](null, '', after);
  typedField = field;
}

export function endTyping() {
  typedField = '';
}
