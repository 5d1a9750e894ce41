import { byId, make } from './dom.js';
import { percent } from './format.js';
import { isPattern } from './selection.js';

/** @import { Profile } from './payload.js' */
/** @import { State } from './state.js' */

/**
 * Says where the page cannot show what was asked for, or where a figure needs a word.
 * @param {State} state
 * @param {Profile} profile
 * @param {{zoom: boolean, function: boolean}} isMissing
 */
export function showNotices(state, profile, isMissing) {
  const notices = [];
  for (const text of new Set([state.search, state.hide])) {
    if (!isPattern(text))
      notices.push(`“${text}” is not a regular expression, so it is taken as plain text.`);
  }
  if (isMissing.zoom)
    notices.push('The zoomed frame is not in this selection; the nearest one above it is shown.');
  if (isMissing.function) {
    const [name] = state.function.split('\n');
    notices.push(`${name} is hidden, or has no samples of ${profile.event} in this selection.`);
  }
  if (profile.untimed > 0 && profile.sliceCount > 1)
    notices.push(
      `${percent(profile.untimed, 1)} comes from inputs with no times, and lies at 0 s.`,
    );
  const list = byId('notices', HTMLElement);
  if (list.textContent !== notices.join(''))
    list.replaceChildren(...notices.map((notice) => make('p', '', notice)));
}
