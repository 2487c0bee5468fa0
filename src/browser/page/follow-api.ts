// What Node asks while it follows a streamed answer or a long list.

import {
  leaveEnd,
  listEdges,
  listFacts,
  pagerState,
  readRows,
  scrollRows,
  visitEnd,
} from './reading/list.js';
import { onElement } from './refs.js';
import { changeOf } from './work/changes.js';
import { traffic } from './work/feeds.js';

export const followApi = {
  traffic,
  listFacts,
  listEdges,
  visitEnd,
  leaveEnd,
  readRows,
  scrollRows,
  changeOf: onElement(changeOf),
  pagerState: onElement(pagerState),
};
