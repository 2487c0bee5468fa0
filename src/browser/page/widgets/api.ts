// What Node may ask about controls that take more than one click or one value.
import { onElement, pin } from '../refs.js';
import { placement } from './dragging.js';
import { awaitFiles, dropFiles, fileReceipt } from './files.js';

export const widgetApi = {
  adopt: pin,
  isFileInput: onElement((element) => element.matches('input[type=file i]')),
  awaitFiles: onElement(awaitFiles),
  dropFiles: onElement(dropFiles),
  fileReceipt,
  placement: onElement(placement),
};
