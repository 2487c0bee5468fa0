import type { Frame, Page } from 'playwright';
import { type Deadline, raced } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { PageAction } from '../../core/requests/log.js';
import { clip } from '../../core/text.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import { DOCUMENT_LOAD_MS } from '../../core/waits/browser.js';
import type { Reply } from '../../injected/chat/reply.js';
import { asCrash, isTimeout, reasonOf } from '../page/errors.js';
import { Frames, type LoadedDocument, noResponse } from '../page/frames.js';
import { withAdvice } from '../page/site-advice.js';
import type { Recorder } from '../requests/recorder.js';
import { TabRequests } from '../requests/tab-requests.js';
import type { Camera } from '../screenshots/camera.js';
import { Settler } from '../settling/settler.js';
import { Traffic } from '../streams/traffic.js';

/** One browser tab, with its frames. */
export class Tab extends Frames {
  readonly settler: Settler;
  readonly requests: TabRequests;
  readonly traffic: Traffic;
  /** The reply that `wait: { complete }` last saw end. */
  reply?: Reply;
  /** The spec's words for the last action, and for the checks since. They tell which page it means to be on. */
  readonly askedFor = new Set<string>();
  /** A toast that came after this counts as seen: the start of the last input, unless the spec has paused since. */
  watchingSince = Number.POSITIVE_INFINITY;
  private loadedBeforeAction?: LoadedDocument;
  private lastLoad: Promise<unknown> = Promise.resolve();

  constructor(
    page: Page,
    recorder: Recorder,
    readonly camera: Camera,
  ) {
    super(page);
    this.requests = new TabRequests(this, recorder);
    this.settler = new Settler(this, this.requests, () => camera.forget());
    this.traffic = new Traffic(this);
  }

  /** Loads a document with `go`. Whether it is an error page is for the caller to ask. */
  async navigate(
    deadline: Deadline,
    go: (options: { waitUntil: 'commit'; timeout: number }) => Promise<unknown>,
  ): Promise<void> {
    await raced(this.lastLoad, DOCUMENT_LOAD_MS, deadline.signal);
    const before = this.navigation.loaded;
    const load = go({ waitUntil: 'commit', timeout: Math.max(deadline.left, 1) });
    this.lastLoad = load.catch(() => {});
    try {
      await raced(load, LONGEST_DURATION, deadline.signal);
      await this.navigation.advised;
    } catch (error) {
      deadline.signal.throwIfAborted();
      const { loaded, pending } = this.navigation;
      if (isTimeout(error)) throw noResponse(pending?.url() ?? 'The site', deadline);
      if (loaded !== before && loaded.failure) return;
      const code = /net::ERR_(?!ABORTED)|NS_ERROR/.test(reasonOf(error)) ? 'UNREACHABLE' : 'ACTION_FAILED';
      const message = withAdvice(`Could not load the page: ${clip(reasonOf(error))}.`, reasonOf(error));
      throw asCrash(error) ?? new TaskError(code, message);
    }
  }

  /** Everything that the page does from now on is caused by this action. */
  beginAction(frame?: Frame, how: Pick<PageAction, 'isInput' | 'status'> = { isInput: false }): PageAction {
    this.loadedBeforeAction = this.navigation.loaded;
    this.settler.beginAction();
    this.camera.forget();
    this.traffic.actionAt = Date.now();
    this.watchingSince = how.isInput ? Date.now() : Number.POSITIVE_INFINITY;
    return this.requests.beginAction(how, frame);
  }

  /** The error page that the last action led to, if it did. */
  errorPageSinceAction(): TaskError | undefined {
    const isNew = this.navigation.loaded !== this.loadedBeforeAction;
    return isNew ? this.navigation.errorPage({ allowRefusal: true }) : undefined;
  }
}
