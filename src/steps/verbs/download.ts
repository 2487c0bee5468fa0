import { extname } from 'node:path';
import { receiveFile } from '../../browser/downloads.js';
import { TaskError } from '../../core/errors.js';
import { literal, optional, required } from '../../core/shape.js';
import { describeTarget, target } from '../../core/target.js';
import { quoted } from '../../core/text.js';
import { clickOn } from '../controls/click.js';
import { allowUpload } from '../controls/upload-paths.js';
import { dataName } from '../data-name.js';
import { defineStep } from '../definition.js';
import { contentsOf } from '../downloads/contents.js';
import { holdsSecret } from '../downloads/secrecy.js';
import { dialog } from './click.js';

export const download = defineStep({
  key: 'download',
  example: '{ download: Export, save: report }',
  fields: {
    download: required(target, 'Click a target, and keep the file that it brings.'),
    save: optional(dataName, 'The name for its path, name, bytes, text and rows.'),
    encoding: optional(literal, 'The encoding of a text file that is not UTF-8, such as gbk.'),
    dialog,
  },
  effect: 'acts',
  label: (args) => `download ${describeTarget(args.download)}`,
  aim: (args) => ({ target: args.download, intent: 'click' }),
  async act(args, context) {
    const { element, deadline, visit, scope } = context;
    visit.tabs.answerWith(args);
    let isAfterInput = false;
    const rethrow = (error: unknown): never => {
      if (error instanceof TaskError) error.details.isAfterInput = isAfterInput;
      throw error;
    };
    const file = await receiveFile(visit.tabs, deadline, async () => {
      await clickOn(element, deadline);
      isAfterInput = true;
    }).catch(rethrow);
    const { name, content } = file;
    const { text, rows } = await contentsOf(file, args.encoding).catch(rethrow);
    const isSecret = (value: string) => context.isSecret(value);
    const isPrivate =
      context.runHasSecrets &&
      (isSecret(text ?? '') || ((await holdsSecret(content, isSecret)) ?? context.hasSecrets));
    const path = await context.saveFile(isSecret(name) ? `file${extname(name)}` : name, content, {
      isPrivate,
    });
    if (isPrivate)
      context.note(`${quoted(name)} may hold a secret, so it is kept out of the reports: ${path}`);
    allowUpload(context, path);
    if (args.save) scope.save(args.save, { path, name, bytes: content.length, text, rows });
  },
});
