import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import type { FileChooser } from 'playwright';
import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { asElement } from '../browser/page/frames.js';
import { callFrame, unlessFrozen } from '../browser/page/injected-script.js';
import { clickOn } from '../controls/click.js';
import { filesAt, uploadPath } from '../controls/upload-paths.js';
import { raced } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import { oneOrMore, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { quoted } from '../core/text.js';
import { FILE_CHOOSER_MS } from '../core/waits/steps.js';
import { vocabulary } from '../core/words/index.js';
import type { ElementContext, PageContext, StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';

async function mentionsOf(names: string[], { browser, deadline }: PageContext): Promise<number[]> {
  const text = (await unlessGone(browser.tab.text(deadline))) ?? '';
  const lines = text.split('\n');
  return names.map(
    (name) =>
      lines.filter((line) => line.includes(name) && !vocabulary.has('uploadError', line.replaceAll(name, '')))
        .length,
  );
}

/** Clicks the target, and gives the file input whose chooser that opens. */
async function inputOpened({ element, browser, deadline }: ElementContext): Promise<PageElement | undefined> {
  const { page, settler } = browser.tab;
  let onChooser = (_chooser: FileChooser) => {};
  const opened = new Promise<FileChooser>((resolve) => (onChooser = resolve));
  page.on('filechooser', onChooser);
  try {
    await clickOn(element, deadline);
    await settler.afterAction(deadline);
    const chooser = await raced(opened, FILE_CHOOSER_MS, deadline.signal);
    if (typeof chooser === 'symbol') return undefined;
    const frame = (await unlessFrozen(chooser.element().ownerFrame(), deadline)) ?? element.frame;
    return new PageElement(frame, await callFrame(frame, deadline, 'adopt', asElement(chooser.element())));
  } finally {
    page.off('filechooser', onChooser);
  }
}

async function choose(input: PageElement, files: string[], { deadline }: PageContext): Promise<void> {
  const refusal = await input.call(deadline, 'awaitFiles', files.length);
  if (refusal) throw new TaskError('ACTION_FAILED', `Could not upload: the field ${refusal}.`);
  await input.input('upload to', deadline, (handle, options) => handle.setInputFiles(files, options));
}

async function drop(files: string[], { element, deadline }: ElementContext): Promise<void> {
  const { lookup } = await import('mrmime');
  const contents = files.map(async (file) => ({
    name: basename(file),
    type: lookup(file) ?? '',
    base64: await readFile(file, 'base64'),
  }));
  if (await unlessGone(element.call(deadline, 'dropFiles', await Promise.all(contents)))) return;
  throw new TaskError(
    'ACTION_FAILED',
    'The target opened no file chooser when it was clicked, and takes no dropped files. Name the file field, or the button that opens the chooser.',
  );
}

export const upload = defineStep({
  key: 'upload',
  example: '{ upload: Receipt, with: "receipts/${task.id}.pdf" }',
  fields: {
    upload: required(
      target,
      'Upload files to a file input, a button that opens a file chooser, or a drop zone.',
    ),
    with: required(oneOrMore(uploadPath), 'A file, or a list of them, relative to this file.'),
  },
  effect: 'acts',
  uploads: (args) => args.with,
  pathKeys: ['with'],
  label: (args) => `upload ${describeTarget(args.upload)}`,
  target: (args) => ({ target: args.upload, intent: 'upload' }),
  async act(args, context) {
    const { element, deadline } = context;
    const files = args.with.flatMap((path) => filesAt(path, context));
    const names = files.map((file) => basename(file));
    const mentions = await mentionsOf(names, context);
    const input = (await element.call(deadline, 'isFileInput')) ? element : await inputOpened(context);
    await (input ? choose(input, files, context) : drop(files, context));
    return () => requireKept(input ?? element, names, mentions, context);
  },
});

async function requireKept(receiver: PageElement, names: string[], mentions: number[], context: StepContext) {
  do {
    const receipt = await unlessGone(callFrame(receiver.frame, context.deadline, 'fileReceipt'));
    // A form that sends itself has taken the files with it. An `expect` says what taking them looks like.
    if (!receipt || context.step.expect || names.every((name) => receipt.includes(name))) return;
    if ((await mentionsOf(names, context)).every((count, index) => count > (mentions[index] ?? 0))) return;
  } while (await context.deadline.poll());
  const expected = quoted(names.join(', '));
  throw new TaskError(
    'ACTION_FAILED',
    `The page did not keep ${expected}: the field does not hold it, and the page neither read it nor lists it. If the page shows it another way, add "expect".`,
    { expected, actual: 'no file' },
  );
}
