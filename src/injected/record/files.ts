// Records uploads. A page never learns a file's path, so its content goes to Node.
import { intercept } from '../activity/jobs.js';
import { decideNow, listen, newStep, record, send } from './channel.js';
import { lastClick } from './pointer.js';
import { surfaceAt } from './surface.js';
import { byWords, targetFor } from './targets.js';
import { isByPerson } from './typing.js';

const LARGEST_BYTES = 50 * 2 ** 20;

/** The click that opened each field's chooser. */
const openers = new WeakMap<Element, ReturnType<typeof lastClick>>();

function base64Of(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (file.size > LARGEST_BYTES) return resolve(undefined);
    const reader = new FileReader();
    reader.onloadend = () =>
      resolve(reader.error ? undefined : String(reader.result).replace(/^.*?base64,|^data:$/, ''));
    reader.readAsDataURL(file);
  });
}

async function upload(element: Element, chosen: File[]): Promise<void> {
  if (chosen.length === 0) return;
  decideNow();
  const click = openers.get(element);
  openers.delete(element);
  const isNamed = element.isConnected && (!click || byWords(element, 'upload'));
  const named = isNamed ? targetFor(element, 'upload') : { target: click?.target, doubt: click?.doubt };
  const options = { with: chosen.map(({ name }) => name) };
  const { id } = record(newStep({ verb: 'upload', ...named, options, replaces: click && [click.id] }));
  const files = chosen.map(async (file) => ({ name: file.name, base64: await base64Of(file) }));
  send({ type: 'files', id, files: await Promise.all(files) });
}

const isFileInput = (each: unknown): each is HTMLInputElement =>
  each instanceof HTMLInputElement && each.type === 'file';

function onChange(event: Event, hit: unknown): void {
  if (isFileInput(hit) && isByPerson(event)) void upload(hit, [...(hit.files ?? [])]);
}

export function recordFiles(): void {
  listen('change', onChange);
  listen('click', (_, hit) => isFileInput(hit) && openers.set(hit, lastClick()));
  listen(
    'drop',
    ({ dataTransfer, isTrusted }, hit) =>
      isTrusted && upload(surfaceAt(hit), [...(dataTransfer?.files ?? [])]),
  );
  // A script may make a field that is never put into the page.
  const noteOpening = (proceed: (args: unknown[]) => unknown, args: unknown[], input: unknown) => {
    if (isFileInput(input)) {
      openers.set(input, lastClick());
      if (!input.isConnected)
        input.addEventListener('change', (event) => onChange(event, input), { once: true, capture: true });
    }
    return proceed(args);
  };
  intercept(HTMLElement.prototype, 'click', noteOpening);
  intercept(HTMLInputElement.prototype, 'showPicker', noteOpening);
}
