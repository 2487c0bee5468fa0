// What Node asks while it follows a streamed answer or a long list.
import { changeOf } from './changes.js';
import { traffic } from './feeds.js';
import { pagerState, readRows, scrollRows } from './list.js';
import { onElement } from './refs.js';

export const followApi = {
  traffic,
  readRows,
  scrollRows,
  changeOf: onElement(changeOf),
  pagerState: onElement(pagerState),
};
