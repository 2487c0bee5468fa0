// A clipboard for one task. The browser's own is shared by all tasks, and with the person at the machine.
import type { Page } from 'playwright';

/** Runs in the page, so it may use nothing from outside. */
function divert(): void {
  const send = (text?: string): Promise<string> => Reflect.get(window, '__taskrunClipboard')(text);
  const write = async (items: ClipboardItem[]) => {
    const item = items.find(({ types }) => types.includes('text/plain'));
    await send((await (await item?.getType('text/plain'))?.text()) ?? '');
  };
  const writeText = async (text: unknown) => void (await send(String(text)));
  if (navigator.clipboard) Object.assign(Clipboard.prototype, { write, writeText, readText: () => send() });

  const { setData } = DataTransfer.prototype;
  let copied: { data: DataTransfer | null; text: string } | undefined;
  DataTransfer.prototype.setData = function (type, text) {
    if (this === copied?.data && /^text(\/plain)?$/i.test(type)) {
      copied.text = text;
      void send(text);
    }
    setData.call(this, type, text);
  };
  const onCopy = (event: ClipboardEvent) => {
    const [field] = event.composedPath();
    const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
    const inField =
      isField &&
      field.type !== 'password' &&
      field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? undefined);
    const selected = inField || String(getSelection());
    copied = { data: event.clipboardData, text: selected };
    // The page's own listeners come next, and may put other text there or forbid the copy.
    const own = copied;
    setTimeout(() => own.text === selected && selected && !event.defaultPrevented && send(selected));
  };
  window.addEventListener('copy', onCopy, true);
  window.addEventListener('cut', onCopy, true);
}

/** Runs in each frame. Only the one with the focus acts. */
function pasteInto(text: string): boolean {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  if (!field || field === document.body || field.localName === 'iframe' || !document.hasFocus()) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { bubbles: true, cancelable: true, composed: true });
  // Firefox's constructor does not take it.
  return field.dispatchEvent(Object.defineProperty(event, 'clipboardData', { value: clipboardData }));
}

/** A program's own page may serve several tasks, and a function can be exposed only once. */
const installed = new WeakMap<Page, TaskClipboard>();

export class TaskClipboard {
  text = '';
  /** Whether something has been copied since a step last read it. */
  isFresh = false;

  static async on(page: Page): Promise<TaskClipboard> {
    const earlier = installed.get(page);
    if (earlier) return Object.assign(earlier, { text: '', isFresh: false });
    const clipboard = new TaskClipboard();
    installed.set(page, clipboard);
    // A context with other tabs in it may be a person's own.
    const reach = page.context().pages().length === 1 ? page.context() : page;
    await reach.exposeFunction('__taskrunClipboard', (text?: unknown) => {
      if (typeof text === 'string') Object.assign(clipboard, { text, isFresh: true });
      return clipboard.text;
    });
    await reach.addInitScript(divert);
    await page.evaluate(divert);
    return clipboard;
  }

  async paste(page: Page): Promise<void> {
    const wanted = await Promise.all(
      page.frames().map((frame) => frame.url() !== '' && frame.evaluate(pasteInto, this.text)),
    );
    if (wanted.includes(true)) await page.keyboard.insertText(this.text);
  }
}
