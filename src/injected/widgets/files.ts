// Gives files to a page, and checks whether the page uses them.

import { intercept } from '../activity/jobs.js';
import { hitAtCentre } from '../pointer.js';

let input: HTMLInputElement | undefined;
let used: Set<string> | undefined;

/** Pages often empty the field at once, so reading or sending a file also counts as keeping it. */
function watchUse(): void {
  const isWatching = used !== undefined;
  used = new Set();
  if (isWatching) return;
  const notice = (value: unknown): void => {
    if (value instanceof File) used?.add(value.name);
    else if (value instanceof FormData) value.forEach(notice);
    else if (value && Object.getPrototypeOf(value) === Object.prototype) notice((value as RequestInit).body);
  };
  const watch = <O>(owner: O, ...names: (keyof O)[]) => {
    for (const name of names) {
      intercept(owner, name, (proceed, args, self) => {
        [self, ...args].forEach(notice);
        return proceed(args);
      });
    }
  };
  watch(FileReader.prototype, 'readAsDataURL', 'readAsText', 'readAsArrayBuffer', 'readAsBinaryString');
  watch(Blob.prototype, 'text', 'arrayBuffer', 'stream', 'slice');
  watch(URL, 'createObjectURL');
  watch(XMLHttpRequest.prototype, 'send');
  watch(window, 'fetch');
}

/** Gets ready for files to be put in the field. Says why not, if a person could not put them there. */
export function awaitFiles(element: Element, count: number): string | undefined {
  input = element as HTMLInputElement;
  if (input.matches(':disabled')) return 'is disabled';
  if (count > 1 && !input.multiple) return `takes one file, and was given ${count}`;
  watchUse();
  return undefined;
}

/** False when nothing there takes a drop. */
export function dropFiles(zone: Element, files: { name: string; type: string; base64: string }[]): boolean {
  const dataTransfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name, { type }));
  }
  input = undefined;
  watchUse();
  const { left, top, width, height } = zone.getBoundingClientRect();
  const at = { clientX: left + width / 2, clientY: top + height / 2 };
  const isTaken = (type: string) =>
    !(hitAtCentre(zone) ?? zone).dispatchEvent(
      new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true, ...at }),
    );
  isTaken('dragenter');
  if (!isTaken('dragover')) return false;
  isTaken('drop');
  return true;
}

/** The names of the files that the page has kept. Undefined in a document that was given none. */
export function fileReceipt(): string[] | undefined {
  return used && [...used, ...[...(input?.files ?? [])].map(({ name }) => name)];
}
