import { bottomUp, follow, topDown } from './branches.js';
import { codeOf } from './code.js';
import { isDark, legend } from './colours.js';
import { Comparison } from './comparison.js';
import { costDetails, Details } from './details.js';
import { byId, make } from './dom.js';
import { Flame } from './flame.js';
import { amount, grouped, percent } from './format.js';
import { functionCosts } from './functions.js';
import { codePane } from './listing.js';
import { showNotices } from './notices.js';
import { unpack } from './payload.js';
import { languagesOf, reshape } from './reshape.js';
import { markedWeight, nameTest, scopeOf, select } from './selection.js';
import { endTyping, readState, writeState } from './state.js';
import { showTable } from './table.js';
import { Timeline } from './timeline.js';

/** @import { Cost } from './functions.js' */
/** @import { Payload, Profile } from './payload.js' */
/** @import { Selection } from './selection.js' */
/** @import { State } from './state.js' */

const VIEWS = ['flame', 'inverted', 'table'];

/** @type {Payload} */
const payload = JSON.parse(byId('data', HTMLScriptElement).text);
const profiles = await Promise.all(payload.profiles.map(unpack));
const comparison = payload.comparison && new Comparison(payload.comparison);
const searchBox = byId('search', HTMLInputElement);
const hideBox = byId('hide', HTMLInputElement);
const languageChoice = byId('language', HTMLSelectElement);
const eventChoice = byId('event', HTMLSelectElement);
const viewButtons = [...document.querySelectorAll('nav button')];
const flame = new Flame((zoom, key) => {
  const state = readState();
  update({
    [zoomField(state)]: zoom,
    function: key,
    code: key === state.function ? state.code : '',
  });
});
const details = new Details(update);

/** @type {Map<string, {key: string, value: unknown}>} */
const remembered = new Map();

/**
 * Computes a value again only when what it depends on has changed, so that a zoom only redraws.
 * @template T
 * @param {string} name
 * @param {string[]} inputs
 * @param {() => T} compute
 */
function remember(name, inputs, compute) {
  const key = JSON.stringify(inputs);
  if (remembered.get(name)?.key !== key) remembered.set(name, { key, value: compute() });
  return /** @type {T} */ (remembered.get(name)?.value);
}

/** @param {Partial<State>} change */
function update(change) {
  writeState(change);
  render();
  if (change.function) details.takeFocus();
}

/** @param {State} state */
function zoomField(state) {
  return state.view === 'inverted' ? 'invertedZoom' : 'zoom';
}

function render() {
  const state = readState();
  document.documentElement.dataset.theme = state.theme;
  const whole = profiles.find((candidate) => candidate.event === state.event) ?? profiles[0];
  const shape = [whole.event, state.hide, state.language, state.recursion];
  const profile = remember('profile', shape, () => reshape(whole, state));
  const scope = [...shape, state.time, state.thread, state.side];
  const selection = remember('selection', scope, () => select(profile, state));
  const marked = remember('marked', [...shape, state.search], () => {
    const matches = nameTest(state.search);
    return profile.labels.map(
      ({ name, kind }) => state.search !== '' && kind !== 'thread' && matches(name),
    );
  });
  const costs = () => remember('costs', scope, () => functionCosts(selection));
  const cost = state.function ? costs().get(state.function) : undefined;

  showHeader(state, selection, marked);
  remember('timeline', [profile.event], () => new Timeline(whole, profiles, update)).show(state);
  byId('empty', HTMLElement).hidden = selection.total[0] > 0;
  byId('functions', HTMLElement).hidden = state.view !== 'table';
  const root =
    state.view === 'table'
      ? undefined
      : remember('root', [...scope, state.view], () =>
          state.view === 'inverted' ? bottomUp(selection) : topDown(selection),
        );
  const zoom = state[zoomField(state)];
  const found = root && { root, ...follow(profile, root, zoom) };
  flame.show(found && { profile, ...found, marked, comparison });
  showNotices(state, profile, {
    zoom: found?.isExact === false,
    function: state.function !== '' && !(cost && cost.total + cost.totalBefore > 0),
  });
  remember('details', [...scope, state.function, state.code], () => {
    if (cost) details.show(cost.label.name, detailsOf(whole, selection, cost, state));
    else details.hide();
  });

  // Scrolling comes last, as all of the above changes the room that is left.
  const isFirst = !remembered.has('view');
  const order = state.view === 'table' ? [state.sort, state.search] : [];
  remember('view', [state.view, ...order], () => document.querySelector('main')?.scrollTo(0, 0));
  if (root) {
    remember('zoom', [...scope, state.view, zoom, state.function], () => flame.reveal());
    remember('row', [...scope, state.function], () => undefined);
  } else {
    remembered.delete('zoom');
    const choose = remember('table', [...scope, ...order], () =>
      showTable(selection, costs(), comparison, state, update),
    );
    const row = choose(state.function);
    if (isFirst) row?.scrollIntoView({ block: 'center' });
    remember('row', [...scope, state.function], () => row?.scrollIntoView({ block: 'nearest' }));
  }
}

/**
 * @param {Profile} whole
 * @param {Selection} selection
 * @param {Cost} cost
 * @param {State} state
 */
function detailsOf(whole, selection, cost, state) {
  if (comparison) return comparison.details(selection, cost, update);
  const codes = codeOf(payload.listings, whole, selection, cost.label);
  const code = codePane(payload, codes, cost, selection.total[0], state, update);
  return costDetails(selection, cost, code, update);
}

/**
 * @param {State} state
 * @param {Selection} selection
 * @param {boolean[]} marked
 */
function showHeader(state, selection, marked) {
  const { profile, samples, total } = selection;
  const weight = total[0] === samples ? '' : `, ${amount(total[0], profile.unit)} in all`;
  const scope = scopeOf(profiles, state);
  byId('summary', HTMLElement).textContent =
    comparison?.summary ??
    `${grouped(samples)} ${samples === 1 ? 'sample' : 'samples'} of ${profile.event}${scope}${weight}`;
  byId('matched', HTMLElement).textContent = state.search
    ? `Matched ${percent(markedWeight(selection, marked), total[0])}`
    : '';
  byId('reset', HTMLButtonElement).disabled = !(
    state.zoom ||
    state.invertedZoom ||
    state.time ||
    state.thread ||
    state.function
  );
  byId('side', HTMLElement).textContent = `Widths: ${state.side || 'after'}`;
  searchBox.value = state.search;
  hideBox.value = state.hide;
  languageChoice.value = state.language;
  byId('recursion', HTMLElement).ariaPressed = String(state.recursion !== '');
  eventChoice.value = profile.event;
  viewButtons.forEach(
    (button, i) => (button.ariaPressed = String(VIEWS[i] === (state.view || VIEWS[0]))),
  );
  const swatches = legend(Boolean(comparison), isDark()).map(({ name, colour }) => {
    const item = make('li', '', name);
    item.style.setProperty('--swatch', colour);
    return item;
  });
  byId('legend', HTMLElement).replaceChildren(...swatches);
}

function fillPage() {
  document.title = `${payload.title} - footfall`;
  byId('title', HTMLElement).textContent = payload.comparison ? 'Comparison' : payload.title;
  byId('side', HTMLElement).hidden = !payload.comparison;
  comparison?.showLead(profiles[0], update);
  eventChoice.append(...profiles.map(({ event }) => new Option(event, event)));
  eventChoice.hidden = profiles.length < 2;
  const languages = [...new Set(profiles.flatMap(languagesOf))];
  languageChoice.append(
    new Option('All languages', ''),
    ...languages.map((name) => new Option(name, name)),
  );
  languageChoice.hidden = languages.length < 2;
  const remarks = byId('remarks', HTMLElement);
  remarks.hidden = payload.remarks.length === 0;
  remarks.querySelector('ul')?.append(...payload.remarks.map((remark) => make('li', '', remark)));
  const carried = payload.hasSource
    ? 'disassembly and source text'
    : 'disassembly, but no source text,';
  byId('embedded', HTMLElement).textContent =
    payload.listings.length > 0
      ? `This file holds the ${carried} of ${payload.listings.length} hot functions. Click one to see it.`
      : '';
}

/** @param {number} index */
function chooseView(index) {
  update({ view: index === 0 ? '' : VIEWS[index] });
}

function reset() {
  update({ zoom: '', invertedZoom: '', time: '', thread: '', function: '', code: '' });
}

/** @param {KeyboardEvent} event */
function onPageKey(event) {
  if (
    event.target instanceof HTMLInputElement ||
    event.target instanceof HTMLSelectElement ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  if (event.key === '/') {
    event.preventDefault();
    searchBox.focus();
  } else if (event.key === 'Escape') {
    reset();
  } else if (VIEWS[Number(event.key) - 1]) {
    chooseView(Number(event.key) - 1);
  }
}

function listen() {
  viewButtons.forEach((button, i) => button.addEventListener('click', () => chooseView(i)));
  for (const box of [searchBox, hideBox]) {
    box.addEventListener('input', () => {
      writeState({ [box.id]: box.value }, box.id);
      render();
    });
    box.addEventListener('change', endTyping);
    box.addEventListener('blur', endTyping);
  }
  languageChoice.addEventListener('change', () => update({ language: languageChoice.value }));
  byId('recursion', HTMLElement).addEventListener('click', () =>
    update({ recursion: readState().recursion ? '' : 'collapsed' }),
  );
  eventChoice.addEventListener('change', () => {
    if (eventChoice.value !== (readState().event || profiles[0].event))
      update({ event: eventChoice.value });
  });
  byId('reset', HTMLElement).addEventListener('click', reset);
  byId('side', HTMLElement).addEventListener('click', () =>
    update({ side: readState().side ? '' : 'before' }),
  );
  byId('theme', HTMLElement).addEventListener('click', () =>
    update({ theme: isDark() ? 'light' : 'dark' }),
  );
  addEventListener('keydown', onPageKey);
  addEventListener('popstate', endTyping);
  addEventListener('popstate', render);
  addEventListener('resize', render);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);
}

fillPage();
listen();
render();
