// Everything that Node can call in a frame. Arguments and results are plain data.

import type { ListField, ValueField } from '../core/field.js';
import { type Intent, keepNth, type Target } from '../core/target.js';
import { collapseSpaces } from '../core/text.js';
import { activity } from './activity/activity.js';
import { changeOf } from './activity/changes.js';
import { fastForward, mayTryAgain } from './activity/fast-forward.js';
import { native } from './activity/jobs.js';
import { traffic } from './activity/streams.js';
import { alertsSince } from './chat/alerts.js';
import { type Reply, rememberReply, replyAmong } from './chat/reply.js';
import { bubblesUpTo, withoutAsides } from './chat/turn.js';
import { endClick, prepareClick } from './click.js';
import { digest } from './digest/index.js';
import { useOf, useOfFocus } from './digest/uses.js';
import {
  asksForPassword,
  contentOf,
  controlStates,
  isPassword,
  optionsOf,
  standInFor,
  toggleState,
} from './dom/control-state.js';
import { CANDIDATES, describe, namesOf } from './dom/controls.js';
import { isOnlyInRecords } from './dom/records.js';
import { refusals } from './dom/refusals.js';
import { mainHeadings, pageText } from './dom/text.js';
import { descendants, encloses, selectAll } from './dom/tree.js';
import { snapshot, snapshotCandidates } from './fingerprint/snapshot.js';
import { leadsAway, setAddress } from './navigation.js';
import { expiredSince, isNoticeHovered, noticeSince, shownToasts } from './notices.js';
import { bringIntoView, obstacleTo, scrollToEnd } from './pointer.js';
import { popupApi, surveyAround } from './popups/api.js';
import { showLazyImage } from './reading/lazy-images.js';
import { contents, links } from './reading/links.js';
import {
  endsAsStated,
  leaveEnd,
  listEdges,
  listFacts,
  readLastRows,
  readRows,
  scrollPlace,
  scrollRows,
  visitEnd,
} from './reading/list.js';
import { controlMarks, controlWith, pagerState } from './reading/next-control.js';
import { readMatch } from './reading/read.js';
import { elementOf, findElement, onElement, onElements, type Ref, refOf } from './refs.js';
import { secretsApi } from './screenshot-mask.js';
import { findList, findSources } from './sources/find-sources.js';
import { layoutOf, readSources } from './sources/read-sources.js';
import { matchContainer, matchEntry } from './targets/match.js';
import { namesFor, namesForFrame } from './targets/naming.js';
import { placeOf } from './targets/place.js';
import { elementAt } from './targets/point.js';
import { stillCalls } from './visibility/still.js';
import { isVisible } from './visibility/visibility.js';
import { widgetApi } from './widgets/api.js';
import { factsOf } from './widgets/fields.js';
import { wipeTab } from './wipe.js';

/** The results of these calls, under their names. */
function prepare(element: Element, intent: Intent) {
  return {
    snapshot: snapshot(element),
    surveyAround: surveyAround(element),
    fieldFacts: intent === 'fill' || intent === 'select' ? factsOf(element) : undefined,
  };
}

export type Prepared = ReturnType<typeof prepare>;

/** These change nothing on the page. */
const reads = {
  /** With `prepares`, it also says what an action will ask about the first entry's only match. */
  find(target: Target, intent: Intent, prepares?: boolean, reply?: Reply) {
    rememberReply(reply, (entry) => keepNth(matchEntry(entry, 'read').elements, entry.nth));
    return target.map((entry, index) => {
      const { elements, ...rest } = matchEntry(entry, intent);
      const [only] = prepares && index === 0 && elements.length === 1 ? elements : [];
      const parts = entry.nth === undefined ? replyAmong(elements)?.map(refOf) : undefined;
      return {
        ...rest,
        refs: elements.map(refOf),
        parts,
        prepared: only && prepare(only, intent),
      };
    });
  },
  names: (intent: Intent) =>
    selectAll(document, CANDIDATES[intent])
      .filter(isVisible)
      .slice(0, 500)
      .flatMap((element) => namesOf(element).slice(0, 1).map(collapseSpaces)),
  read: (refs: Ref[], field: ValueField | ListField) => refs.map((ref) => readMatch(elementOf(ref), field)),
  /** The bubbles of the turn that ends in this match, and those of them that the page does not set aside. */
  turnOf: onElement((last, matches: Ref[], since: number) => {
    const bubbles = bubblesUpTo(last, matches.map(elementOf), since);
    return { bubbles: bubbles.map(refOf), prose: withoutAsides(bubbles).map(refOf) };
  }),
  findSources: onElements(findSources),
  findList: onElements(findList),
  readSources: onElements(readSources),
  layoutOf: onElements(layoutOf),
  links,
  contents,
  text: pageText,
  mainHeadings,
  controlStates,
  refusals,
  digest,
  isOnlyInRecords,
  listFacts,
  pagerState: onElement(pagerState),
  controlMarks: onElement(controlMarks),
  controlWith,
  describe: onElement(describe),
  namesFor: onElement(namesFor),
  namesForFrame,
  placeOf: onElement(placeOf),
  snapshot: onElement(snapshot),
  snapshotCandidates,
  value: onElement(contentOf),
  options: onElement(optionsOf),
};

export const api = {
  ...widgetApi,
  ...popupApi,
  ...secretsApi,
  ...stillCalls(reads),
  asksForPassword,
  /** For each entry, whether its `within` takes in this frame element. */
  containsFrame: (owner: Element, target: Target) =>
    target.map(
      ({ within }) =>
        within !== undefined && matchContainer(within).elements.some((box) => encloses(box, owner)),
    ),
  /** The index of each element in document order. */
  positions(elements: (Ref | Element)[]): number[] {
    const places = new Map(descendants(document).map((element, index) => [element, index]));
    return elements.map((each) => places.get(typeof each === 'string' ? elementOf(each) : each) ?? -1);
  },
  /** A frame that waits to be scrolled to is part of the page too. */
  loadLazyFrames(): void {
    for (const frame of selectAll(document, 'iframe[loading=lazy i]'))
      if (frame.checkVisibility()) frame.setAttribute('loading', 'eager');
  },
  isShown: isVisible,

  title: () => document.title,
  useOf: onElement(useOf),
  useOfFocus,
  scrollToEnd,
  activity,
  pause: (ms: number) => new Promise<void>((resolve) => native.setTimeout(resolve, ms)),
  fastForward,
  mayTryAgain,
  noticeSince,
  expiredSince,
  shownToasts,
  isNoticeHovered,
  setAddress,
  leadsAway: onElement(leadsAway),
  wipeTab,

  traffic,
  showLazyImage,
  endsAsStated,
  listEdges,
  visitEnd,
  leaveEnd,
  readRows,
  readLastRows,
  scrollPlace,
  scrollRows,
  changeOf: onElement(changeOf),
  alertsSince: (since: number, bubbles: Ref[]) =>
    alertsSince(
      since,
      bubbles.flatMap((ref) => findElement(ref) ?? []),
    ),

  exists: onElement(() => true),
  box: onElement((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return width + height > 0 ? { x, y, width, height } : undefined;
  }),
  elementAt,
  isPassword: onElement(isPassword),
  toggleState: onElement(toggleState),
  obstacle: onElement(obstacleTo),
  reveal: onElement((element) =>
    bringIntoView(isVisible(element) ? element : (standInFor(element) ?? element)),
  ),
  prepareClick: onElement(prepareClick),
  endClick,
};

export type PageApi = typeof api;
