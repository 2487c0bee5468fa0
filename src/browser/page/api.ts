// Everything that Node may ask of a frame. Arguments and results are plain data.

import type { ListField, ValueField } from '../../core/field.js';
import type { Intent, Target } from '../../core/target.js';
import { collapseSpaces } from '../../core/text.js';
import { CANDIDATES, describe, namesOf } from './controls.js';
import { selectAll } from './css.js';
import { digest } from './digest/index.js';
import { useOf, useOfFocus } from './digest/uses.js';
import { sketch, sketchCandidates } from './fingerprint/sketch.js';
import { followApi } from './follow-api.js';
import { frameApi } from './frames.js';
import { leadsAway, setAddress } from './leaving.js';
import { asksForPassword } from './login-form.js';
import { expiredSince, isNoticeHovered, noticeSince } from './notices.js';
import { bringIntoView, obstacleTo, scrollToEnd, surfaceOf } from './pointer.js';
import { popupApi } from './popups/api.js';
import { readMatch } from './reading/read.js';
import { isOnlyInRecords } from './records.js';
import { elementOf, onElement, type Ref, refOf } from './refs.js';
import { secretsApi } from './secrets.js';
import { contentOf, controlStates, isPassword, optionsOf, standInFor, toggleState } from './state.js';
import { matchContainer, matchEntry } from './targets/match.js';
import { namesFor, namesForFrame } from './targets/naming.js';
import { elementAt } from './targets/point.js';
import { mainHeadings, pageText } from './text.js';
import { encloses } from './tree.js';
import { isVisible } from './visibility/visibility.js';
import { widgetApi } from './widgets/api.js';
import { wipeTab } from './wipe.js';
import { bringForward, mayTryAgain } from './work/put-off.js';
import { activity } from './work/work.js';

export const api = {
  ...frameApi,
  ...widgetApi,
  ...popupApi,
  ...secretsApi,
  asksForPassword,
  ...followApi,
  find: (target: Target, intent: Intent) =>
    target.map((entry) => {
      const { elements, ...rest } = matchEntry(entry, intent);
      return { ...rest, refs: elements.map(refOf) };
    }),
  /** For each entry, whether its `within` takes in this frame element. */
  containsFrame: (owner: Element, target: Target) =>
    target.map(
      ({ within }) =>
        within !== undefined && matchContainer(within).elements.some((box) => encloses(box, owner)),
    ),
  isShown: isVisible,
  names: (intent: Intent) =>
    selectAll(document, CANDIDATES[intent])
      .filter(isVisible)
      .slice(0, 500)
      .flatMap((element) => namesOf(element).slice(0, 1).map(collapseSpaces)),
  read: (refs: Ref[], field: ValueField | ListField) => refs.map((ref) => readMatch(elementOf(ref), field)),

  text: pageText,
  mainHeadings,
  title: () => document.title,
  controlStates,
  digest,
  useOf: onElement(useOf),
  useOfFocus,
  scrollToEnd,
  activity,
  bringForward,
  mayTryAgain,
  noticeSince,
  expiredSince,
  isNoticeHovered,
  isOnlyInRecords,
  setAddress,
  leadsAway: onElement(leadsAway),
  wipeTab,

  exists: onElement(() => true),
  describe: onElement(describe),
  box: onElement((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return width + height > 0 ? { x, y, width, height } : undefined;
  }),
  namesFor: onElement(namesFor),
  namesForFrame,
  sketch: onElement(sketch),
  sketchCandidates,
  elementAt,
  value: onElement(contentOf),
  isPassword: onElement(isPassword),
  options: onElement(optionsOf),
  toggleState: onElement(toggleState),
  obstacle: onElement(obstacleTo),
  reveal: onElement((element) =>
    bringIntoView(isVisible(element) ? element : (standInFor(element) ?? element)),
  ),
  surface: onElement((element) => {
    const { surface, position } = surfaceOf(element);
    return { ref: refOf(surface), position };
  }),
};

export type PageApi = typeof api;
