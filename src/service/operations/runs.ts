import { isRecord, type Json } from '../../core/json.js';
import { DEFAULT_RUN_WAIT_SECONDS, MAX_RUN_WAIT_SECONDS } from '../../core/waits/service.js';
import { ServiceError } from '../errors.js';
import { fromText } from '../pages/load-step.js';
import { aboutSpec, inputsOf } from '../runs/inputs.js';
import type { Run } from '../runs/run.js';
import { type CallContext, operation, type Parameter, text } from './operation.js';

const SPEC = text('The path of a spec in the served folder.');
const WAIT: Parameter = {
  type: 'integer',
  minimum: 0,
  maximum: MAX_RUN_WAIT_SECONDS,
  description: `Seconds to wait for the run to end before responding, such as ${DEFAULT_RUN_WAIT_SECONDS}.`,
};
const LIMIT: Parameter = {
  type: 'integer',
  minimum: 1,
  maximum: 1000,
  default: 100,
  description: 'How many to give.',
};

async function viewAfter(run: Run, wait: number | undefined, { reportOf }: CallContext) {
  await run.wait(wait);
  return { ...run.view(), report: run.status === 'running' ? undefined : reportOf(run) };
}

export const startRun = operation<{ spec: string; vars?: Json; wait?: number }>({
  name: 'run',
  description:
    'Start a served spec. While its "status" is "running", ask get_run. Only "passed" means that the job was done.',
  method: 'post',
  path: '/runs',
  parameters: { spec: SPEC, vars: text('Values for its vars, as JSON such as {"city":"Oslo"}.'), wait: WAIT },
  required: ['spec'],
  unchecked: ['vars'],
  async perform({ spec, vars = {}, wait }, call) {
    const given = typeof vars === 'string' ? fromText(vars) : vars;
    if (!isRecord(given))
      throw new ServiceError('BAD_REQUEST', '"vars" takes names and values, such as {"city":"Oslo"}.');
    return viewAfter(await call.service.runs.start(spec, given), wait, call);
  },
});

export const getRun = operation<{ run: string; wait?: number }>({
  name: 'get_run',
  description:
    'Give the "status" of a run: running, passed, failed, error or cancelled. One passed task brings its "data".',
  method: 'get',
  path: '/runs/{run}',
  parameters: { wait: WAIT },
  perform: ({ run, wait }, call) => viewAfter(call.service.runs.get(run), wait, call),
});

export const RUN_OPERATIONS = [
  operation({
    name: 'list_specs',
    description: 'List the served specs, with their vars.',
    method: 'get',
    path: '/specs',
    async perform(_, { service }) {
      const { served, invalid } = await service.folder.list();
      return {
        specs: served.map((each) => ({ spec: each.path, ...aboutSpec(each.spec), vars: inputsOf(each) })),
        invalid,
      };
    },
  }),
  operation<{ spec?: string; yaml?: string }>({
    name: 'validate',
    description: 'Check a served spec, or the text of one, and list every mistake. Nothing runs.',
    method: 'post',
    path: '/validate',
    parameters: { spec: SPEC, yaml: text('In place of "spec": the text of a spec.') },
    async perform({ spec, yaml }, { service: { folder } }) {
      if (yaml !== undefined && spec === undefined) await folder.read(yaml, { callerWrote: 'vars' });
      else if (spec !== undefined && yaml === undefined) await folder.find(spec);
      else throw new ServiceError('BAD_REQUEST', 'Give either "spec" or "yaml".');
      return { valid: true };
    },
  }),
  startRun,
  operation({
    name: 'list_runs',
    description: 'List the recent runs.',
    method: 'get',
    path: '/runs',
    perform: async (_, { service }) => ({
      runs: service.runs.all.map(({ id, spec, status }) => ({ run: id, spec, status })),
    }),
  }),
  getRun,
  operation<{ run: string; from: number; limit: number }>({
    name: 'get_run_data',
    description:
      'Give the row and data of each passed task of a run. If there are more, "next" is the "from" to go on with.',
    method: 'get',
    path: '/runs/{run}/data',
    parameters: {
      from: { type: 'integer', minimum: 0, default: 0, description: 'How many to skip.' },
      limit: LIMIT,
    },
    perform: ({ run, from, limit }, { service }) => service.runs.get(run).data(from, limit),
  }),
  operation<{ run: string; after: number; limit: number }>({
    name: 'get_run_events',
    description: 'Give what has happened in a run, step by step. Ask again until "done".',
    method: 'get',
    path: '/runs/{run}/events',
    parameters: {
      after: { type: 'integer', minimum: 0, default: 0, description: 'The "next" of the last response.' },
      limit: LIMIT,
    },
    perform: ({ run, after, limit }, { service }) => service.runs.get(run).events(after, limit),
  }),
  operation<{ run: string }>({
    name: 'cancel_run',
    description: 'Stop a run. Its clean-up steps still run, and its report is written.',
    method: 'post',
    path: '/runs/{run}/cancel',
    perform({ run: id }, call) {
      const run = call.service.runs.get(id);
      run.cancel();
      return viewAfter(run, DEFAULT_RUN_WAIT_SECONDS, call);
    },
  }),
];
