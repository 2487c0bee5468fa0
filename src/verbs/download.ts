import { extname, resolve } from 'node:path';
import { receiveFile } from '../browser/tabs/downloads.js';
import { clickOn } from '../controls/click.js';
import { TaskError } from '../core/errors.js';
import { literal, optional, required } from '../core/shape.js';
import { describeTarget, target } from '../core/target.js';
import { quoted } from '../core/text.js';
import { contentsOf } from '../extract/downloads/contents.js';
import { holdsSecret } from '../extract/downloads/find-secrets.js';
import { dataName, defineStep } from '../steps/definition.js';

export const download = defineStep({
  key: 'download',
  example: '{ download: Export, save: report }',
  fields: {
    download: required(target, 'Click a target, and save the file that it downloads.'),
    save: optional(dataName, "Save the file's path, name, bytes, text and rows under this name."),
    encoding: optional(literal, 'The encoding of a text file that is not UTF-8, such as gbk.'),
  },
  effect: 'acts',
  savesFile: true,
  label: (args) => `download ${describeTarget(args.download)}`,
  target: (args) => ({ target: args.download, intent: 'click' }),
  async act(args, context) {
    const { element, deadline, browser, scope } = context;
    let isAfterInput = false;
    const rethrow = (error: unknown): never => {
      if (error instanceof TaskError) error.details.isAfterInput = isAfterInput;
      throw error;
    };
    const file = await receiveFile(browser.tabs, deadline, async () => {
      await clickOn(element, deadline);
      isAfterInput = true;
    }).catch(rethrow);
    const { name, content } = file;
    const { text, rows } = await contentsOf(file, args.encoding).catch(rethrow);
    const isSecret = context.secrets.areIn;
    const isPrivate =
      context.secrets.runHasAny() &&
      (isSecret(text ?? '') || ((await holdsSecret(content, isSecret)) ?? context.secrets.taskHasAny()));
    const path = await context.task.saveFile(isSecret(name) ? `file${extname(name)}` : name, content, {
      isPrivate,
    });
    if (isPrivate)
      context.report.note(`${quoted(name)} may hold a secret, so it is kept out of the reports: ${path}`);
    context.task.state.downloads.add(resolve(path));
    if (args.save) scope.save(args.save, { path, name, bytes: content.length, text, rows });
  },
});
