import { UsageError } from '../../core/errors.js';
import { MANIFEST } from '../../core/package.js';
import type { Settings } from '../../core/settings.js';
import { formatProblems } from '../../report/index.js';
import { loadSettings } from '../../spec/index.js';
import type { ConfigFlags } from '../options.js';
import { examineBrowser } from './browser.js';
import type { Finding } from './finding.js';
import { examineModel } from './model.js';

/** Tries each thing that a run needs, and yields what it finds as it goes. */
export async function* examine(flags: ConfigFlags): AsyncGenerator<Finding> {
  yield examineNode();
  let settings: Settings | undefined;
  try {
    settings = await loadSettings(flags);
    yield { subject: 'Config', state: 'ok', detail: `no mistakes; reports go to ${settings.out}` };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    yield { subject: 'Config', state: 'missing', detail: formatProblems(error.problems) };
  }
  yield* await examineBrowser(settings ? settings.browserPath : process.env.TASKRUN_BROWSER_PATH);
  if (settings) yield await examineModel(settings.model);
}

function examineNode(): Finding {
  const { node } = process.versions;
  const oldest = MANIFEST.engines.node.replace('>=', '');
  if (node.localeCompare(oldest, 'en', { numeric: true }) >= 0)
    return { subject: 'Node', state: 'ok', detail: node };
  const remedy = `Install Node ${oldest} or later from https://nodejs.org.`;
  return { subject: 'Node', state: 'missing', detail: `${node} is too old.`, remedy };
}
