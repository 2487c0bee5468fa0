import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterFile } from '../support/cleanup.js';
import { project, taskrun } from '../support/index.js';
import {
  depending,
  type ModelRequest,
  type Reply,
  says,
  startStandInModel,
  unsure,
} from '../support/stand-in-model.js';

type Step = [verb: string, control?: string | RegExp, text?: string, more?: object];

/** A planner's answer. A control is given by a pattern for its line in the digest, or by its name. */
export function plans(steps: Step[], finished = true, rest = {}): Reply {
  return depending(({ prompt }) => {
    const lines = prompt.slice(prompt.indexOf('<evidence')).split('\n');
    const proposals = steps.map(([verb, control = '', text = '', more]) => {
      const fits = (line) =>
        typeof control === 'string' ? line.includes(`"${control}"`) : control.test(line);
      const line = control && lines.find((each) => /^\+?\[/.test(each) && fits(each));
      return {
        name: '',
        on: Number(/\d+/.exec(line || '0')[0]),
        do: verb,
        text,
        expect: '',
        compared: false,
        ...more,
      };
    });
    return says(JSON.stringify({ steps: proposals, finished, ...rest }));
  });
}

const purposeOf = ({ body }: ModelRequest) => body.response_format.json_schema.name;

/** A stand-in that gives the planner's answers in order, and the last for ever. */
export async function planner(answers: Reply[], judge: Reply = unsure()) {
  const model = await startStandInModel(
    depending((request) => {
      if (purposeOf(request) === 'pick') return says('{"control": "none", "number": 0}');
      if (purposeOf(request) === 'point') return says('{"answer": "none"}');
      return purposeOf(request) === 'plan' ? (answers.length > 1 ? answers.shift() : answers[0]) : judge;
    }),
  );
  afterFile(model.close);
  const prompts = (purpose) =>
    model.requests.filter((each) => purposeOf(each) === purpose).map(({ prompt }) => prompt);
  return { ...model, prompts };
}

/** A folder with one spec, to be run again and again. */
export function task(spec: string, files = {}) {
  const cwd = project({ 'task.yaml': spec, ...files });
  return {
    cwd,
    lock: () => readFileSync(join(cwd, 'task.lock.json'), 'utf8'),
    async run(env = {}, ...args: string[]) {
      const ended = await taskrun(['task.yaml', '--screenshots', 'off', ...args], { cwd, env });
      return { ...ended, result: ended.results[0], said: ended.stdout + ended.stderr };
    },
  };
}
