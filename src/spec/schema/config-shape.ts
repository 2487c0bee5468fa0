import type { JsonObject } from '../../core/json.js';
import { SCREENSHOT_MODES, SEARCH_PROVIDERS, VERIFY_MODES } from '../../core/settings.js';
import {
  choice,
  convert,
  duration,
  integer,
  literal,
  named,
  object,
  optional,
  type Read,
  record,
  refine,
  required,
  type Shape,
} from '../../core/shape.js';
import { code } from '../wording.js';
import { COMMON_FIELDS } from './common-shapes.js';

/** What is wrong with an address that must be whole and have one of these schemes. */
export function validateAddress(address: string, schemes = ['http:', 'https:']): string | undefined {
  if (address.includes('${'))
    return '`${…}` is not filled in here. Write the address itself, or one in each profile.';
  if (URL.canParse(address) && schemes.includes(new URL(address).protocol)) return undefined;
  return `${code(address)} is not a whole address. Write it with its scheme, as in http://localhost:3000.`;
}

const webAddress = refine(literal, (address) => validateAddress(address));
const siteAddress = refine(literal, (address) => validateAddress(address, ['http:', 'https:', 'file:']));
const price: Shape<number> = { schema: { type: 'number', minimum: 0 }, read: (node) => Number(node.value) };
const anyMapping: Shape<JsonObject> = {
  schema: { type: 'object' },
  read: (node) => node.value as JsonObject,
};

const hook = convert(literal, (written, { at }) => ({ written, at }));

const server = object({
  command: required(literal, "The command that starts the site, run in the config's folder."),
  url: required(webAddress, 'The address that responds once the site is ready.'),
  timeout: optional(duration, 'How long the site may take to start. Default: 60s.'),
});

const model = object({
  name: optional(literal, 'The model to ask. Without a name, none is used.'),
  visionName: optional(literal, 'The model for questions about a screenshot. Default: `name`.'),
  baseUrl: optional(webAddress, 'An OpenAI-compatible endpoint. Its key goes in OPENAI_API_KEY.'),
  maxTokens: optional(integer(1), 'The maximum number of tokens in one reply, thinking included.'),
  contextTokens: optional(integer(2048), 'How many tokens the model can read. Longer text is read in parts.'),
  timeout: optional(duration, 'How long one request may take.'),
  extraBody: optional(anyMapping, 'Fields to add to every request.'),
  prices: optional(
    object({
      input: required(price, 'Per million input tokens.'),
      output: required(price, 'Per million output tokens.'),
    }),
    'What tokens cost, so that reports can say what a run cost.',
  ),
});

const search = object({
  provider: required(choice(SEARCH_PROVIDERS), 'Keys go in TAVILY_API_KEY or BRAVE_API_KEY.'),
  url: optional(webAddress, "A SearXNG instance, or a gateway in place of the provider's own address."),
});

const SETTINGS = {
  baseUrl: optional(siteAddress, 'The base for relative addresses in specs.'),
  ...COMMON_FIELDS,
  workers: optional(integer(1), 'How many tasks run at once. Default: half the CPU count, from 1 to 4.'),
  out: optional(
    literal,
    'The folder for reports, relative to this file. Default: `reports` in the working folder.',
  ),
  screenshots: optional(choice(SCREENSHOT_MODES), 'Which steps get a screenshot. Default: auto.'),
  verify: optional(
    choice(VERIFY_MODES),
    'Which steps the model judges, besides written claims. Default: new.',
  ),
  search: optional(search, 'The web search provider for `search` steps.'),
  server: optional(server, 'Starts the site under test before the run, and stops it after.'),
  setup: optional(hook, 'A spec that runs once, before all tasks. What it saves is `${setup.NAME}`.'),
  teardown: optional(hook, 'A spec that runs once, after all tasks: also after a failure or Ctrl-C.'),
  model: optional(model, 'The model that judges claims and goals.'),
};

const settings = object(SETTINGS);
const profile = named('profile', () => settings);

export const CONFIG = object({
  ...SETTINGS,
  profiles: optional(
    record(profile),
    "Named sets of settings for `--profile`. They override the rest of the config, and a spec's own settings.",
  ),
});

export type Profile = Read<typeof settings>;
