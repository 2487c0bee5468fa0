import { visibleText } from '../dom/text.js';
import { encloses } from '../dom/tree.js';
import { elementOf, onElement, type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { buttonsIn } from './buttons.js';
import { guardKeys, releaseKeys, restoreFocus } from './focus.js';
import { layerAround, survey } from './layers.js';

export const popupApi = {
  /** `target` is the step's element, or the frame element that it is in. */
  survey(target: Ref | Element | undefined, guardsKeys: boolean) {
    const element = typeof target === 'string' ? elementOf(target) : target;
    if (guardsKeys) guardKeys(element);
    return survey(element);
  },
  layerAround(owner: Element) {
    const layer = layerAround(owner);
    return layer && refOf(layer);
  },
  /** With no layer, all of this frame is part of one. */
  buttons: (layer?: Ref) => buttonsIn(layer ? elementOf(layer) : document.documentElement),
  shownText: onElement((element) => (isVisible(element) ? visibleText(element) : undefined)),
  /** For each element, whether it is part of the layer, or a wrapper with nothing else in it. */
  belongTo: onElement((layer, refs: Ref[]) =>
    refs
      .map(elementOf)
      .map(
        (each) =>
          encloses(layer, each) || (encloses(each, layer) && visibleText(each) === visibleText(layer)),
      ),
  ),
  restoreFocus,
  releaseKeys,
};
