// What Node may ask about controls that take more than one click or one value.

import { pageVocabulary } from '../../core/words/index.js';
import { optionsOf } from '../dom/control-state.js';
import { focused, selectAll } from '../dom/tree.js';
import { placement } from '../pointer.js';
import { onElement, pin, refOf } from '../refs.js';
import { whileStill } from '../visibility/still.js';
import { confirmButton, nextMove, pageLocale, pickerPanels } from './calendar.js';
import { choicesIn } from './choices.js';
import { commandEffect, watchCommand } from './command-menu.js';
import { paste, selectedText } from './editors.js';
import { factsOf, holdFocus, isRefused, offeredBy, pickIfReady, selectIfReady } from './fields.js';
import { awaitFiles, dropFiles, fileReceipt } from './files.js';
import { fateOfTyped, unwatchTyped, watchTyped } from './left-field.js';
import { readChips, readChoice, readList, scrollList } from './list.js';
import { boxOf, dialogAround, leave, onWatched, openerOf, watch } from './opened.js';
import { listButtonOf, shownIn } from './replaced-field.js';
import { segmentsIn, timeSegmentsIn } from './segments.js';
import { slideNear, sliderState } from './slider.js';

export const widgetApi = {
  pageLocale,
  adopt: pin,
  isFileInput: onElement((element) => element.matches('input[type=file i]')),
  awaitFiles: onElement(awaitFiles),
  dropFiles: onElement(dropFiles),
  fileReceipt,
  placement: onElement(placement),

  fieldFacts: onElement(factsOf),
  opens: onElement(offeredBy),
  hasFocus: onElement((element) => focused() === element),
  isRefused: onElement(isRefused),
  holdFocus: onElement(holdFocus),
  selectIfReady: onElement(selectIfReady),
  pickIfReady: onElement(pickIfReady),
  leaveAndReturn: onElement((element) => {
    (element as HTMLElement).blur();
    holdFocus(element);
  }),
  watchTyped: onElement(watchTyped),
  unwatchTyped,
  fateOfTyped,
  selectedText: onElement(selectedText),
  paste: onElement(paste),
  sliderState: onElement(sliderState),
  slideNear: onElement(slideNear),
  segments: onElement(segmentsIn),
  choices: onElement(choicesIn),
  optionsToChoose: onElement((element) => {
    watchCommand(element);
    return optionsOf(element);
  }),
  commandEffect,
  editableBody: () => {
    const [editor] =
      document.designMode === 'on' ? [document.body] : selectAll(document, '[contenteditable]:read-write');
    return editor && refOf(editor);
  },

  watchControl: onElement(watch),
  opener: onWatched((watched) => refOf(openerOf(watched))),
  buttonBeside: onWatched((watched) => {
    const box = boxOf(watched);
    const [button, ...others] = shownIn(box.parentElement ?? box, 'button, [role=button], img');
    const isSubmit = button instanceof HTMLButtonElement && button.form && button.type === 'submit';
    const isForDates = pageVocabulary.has('calendar', button?.outerHTML ?? '');
    return button && others.length === 0 && isForDates && !isSubmit ? refOf(button) : undefined;
  }),
  isShutDropdown: onWatched(
    ({ control }) => control.ariaExpanded === 'false' && listButtonOf(control) !== undefined,
  ),
  isInDialog: onWatched((watched) => dialogAround(watched) !== undefined),
  leaveControl: onWatched(leave),
  readList: onWatched((watched) => whileStill(() => readList(watched))),
  scrollList: onWatched(scrollList),
  readChips: onWatched(readChips),
  readChoice: onWatched(readChoice),
  calendarMove: onWatched(nextMove),
  hasPicker: onWatched((watched) => pickerPanels(watched).length > 0),
  pickerTime: onWatched((watched) => timeSegmentsIn(pickerPanels(watched).at(-1))),
  calendarConfirm: onWatched(confirmButton),
};
