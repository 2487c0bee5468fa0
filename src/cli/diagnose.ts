import type { Browser } from 'playwright';
import { launchFirefox } from '../browser/firefox/launch.js';
import { findBrowser, findFirefox, playwright } from '../browser/launch/executable.js';
import { EnvironmentError, messageOf, TaskError, UsageError } from '../core/errors.js';
import { MANIFEST } from '../core/package.js';
import type { BrowserName, ModelSettings, Settings } from '../core/settings.js';
import { formatDuration } from '../core/values/duration.js';
import { DOCTOR_LAUNCH_TIMEOUT_MS, DOCTOR_MODEL_TIMEOUT_MS } from '../core/waits/service.js';
import { strictObject } from '../model/dialect.js';
import { Model, type Prompt } from '../model/index.js';
import { formatProblems } from '../report/index.js';
import { loadSettings } from '../spec/index.js';
import type { ConfigFlags } from './options.js';

interface Finding {
  subject: string;
  /** A `note` limits what taskrun can do. Something `missing` stops it. */
  state: 'ok' | 'note' | 'missing';
  detail: string;
  /** What to do about it, unless `detail` says so already. */
  fix?: string;
}

export interface DoctorFlags extends ConfigFlags {
  browser?: BrowserName;
}

async function start(name: BrowserName, browserPath?: string): Promise<[browser: Browser, called: string]> {
  const timeout = DOCTOR_LAUNCH_TIMEOUT_MS;
  if (name === 'firefox') {
    const executablePath = findFirefox(browserPath);
    return [await launchFirefox({ executablePath, timeout }), executablePath ?? "Playwright's Firefox"];
  }
  const { chromium, webkit } = playwright();
  if (name === 'webkit') return [await webkit.launch({ timeout }), "Playwright's WebKit"];
  if (name !== 'chromium') return [await chromium.launch({ channel: name, timeout }), name];
  const executablePath = await findBrowser(browserPath);
  return [await chromium.launch({ executablePath, timeout }), executablePath ?? "Playwright's Chromium"];
}

/** Really launches the browser, because an installed one may still lack system libraries. */
async function checkBrowser(name: BrowserName, browserPath?: string): Promise<Finding[]> {
  try {
    const [browser, called] = await start(name, browserPath);
    try {
      const page = await browser.newPage();
      const detail = `${called} (${browser.version()}) launches`;
      return [{ subject: 'Browser', state: 'ok', detail }, describeFonts(await page.evaluate(drawsChinese))];
    } finally {
      await browser.close();
    }
  } catch (error) {
    if (error instanceof EnvironmentError)
      return [{ subject: 'Browser', state: 'missing', detail: error.message }];
    const detail = `It does not launch: ${messageOf(error).split('\n')[0]}`;
    const build = name === 'firefox' || name === 'webkit' ? ` ${name}` : '';
    const fix = `${browserPath ? 'Unset TASKRUN_BROWSER_PATH, or point it at a browser. ' : ''}To get a working one: taskrun install${build} --with-deps`;
    return [{ subject: 'Browser', state: 'missing', detail, fix }];
  }
}

/** Tries each thing that a run needs, and yields what it finds as it goes. */
export async function* diagnose({ browser = 'chromium', ...flags }: DoctorFlags): AsyncGenerator<Finding> {
  yield checkNode();
  let settings: Settings | undefined;
  try {
    settings = await loadSettings(flags);
    yield { subject: 'Config', state: 'ok', detail: `no mistakes; reports go to ${settings.out}` };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    yield { subject: 'Config', state: 'missing', detail: formatProblems(error.problems) };
  }
  yield* await checkBrowser(browser, settings ? settings.browserPath : process.env.TASKRUN_BROWSER_PATH);
  if (settings) yield await checkModel(settings.model);
}

function checkNode(): Finding {
  const { node } = process.versions;
  const oldest = MANIFEST.engines.node.replace('>=', '');
  if (node.localeCompare(oldest, 'en', { numeric: true }) >= 0)
    return { subject: 'Node', state: 'ok', detail: node };
  const fix = `Install Node ${oldest} or later from https://nodejs.org.`;
  return { subject: 'Node', state: 'missing', detail: `${node} is too old.`, fix };
}

/** Runs in the page. With no font for them, two characters come out as the same empty box. */
function drawsChinese(): boolean {
  const [first, second] = ['中', '文'].map((character) => {
    const canvas = document.createElement('canvas');
    canvas.getContext('2d')?.fillText(character, 10, 20);
    return canvas.toDataURL();
  });
  return first !== second;
}

function describeFonts(chinese: boolean): Finding {
  if (chinese) return { subject: 'Fonts', state: 'ok', detail: 'Chinese text can be drawn' };
  return {
    subject: 'Fonts',
    state: 'note',
    detail: 'Chinese text will show as boxes in screenshots.',
    fix: 'Install Noto Sans CJK. On Debian or Ubuntu: sudo apt-get install fonts-noto-cjk',
  };
}

const VARIABLES = 'TASKRUN_MODEL, OPENAI_API_KEY and OPENAI_BASE_URL';

const PING: Prompt<true> = {
  purpose: 'doctor',
  system: 'Reply with this JSON and nothing else: {"ready": true}',
  user: 'Are you ready?',
  schema: strictObject({ ready: { type: 'boolean' } }),
  read: () => true,
};

/** Asks one tiny question, in the way that a run would. */
async function checkModel(settings?: ModelSettings): Promise<Finding> {
  if (!settings) {
    const detail = 'None is set. Specs with written steps and checks need none.';
    return { subject: 'Model', state: 'note', detail, fix: `To use one, set ${VARIABLES}.` };
  }
  const controller = new AbortController();
  setTimeout(
    () => controller.abort(new TaskError('TIMEOUT', 'The model did not respond.')),
    DOCTOR_MODEL_TIMEOUT_MS,
  ).unref();
  const model = new Model(settings).forTask({
    limits: { step: DOCTOR_MODEL_TIMEOUT_MS, task: DOCTOR_MODEL_TIMEOUT_MS, steps: 0, modelCalls: 10 },
    signal: controller.signal,
    redact: (text) => text,
    onCall() {},
  });
  const started = performance.now();
  try {
    await model.ask(PING);
    const detail = `${settings.name} answered in ${formatDuration(performance.now() - started)}`;
    return { subject: 'Model', state: 'ok', detail };
  } catch (error) {
    const fix = `Check ${VARIABLES}, in the environment or in .env.`;
    return { subject: 'Model', state: 'missing', detail: messageOf(error), fix };
  }
}
