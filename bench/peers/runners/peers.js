// The runners that are installed for the benchmark alone. `needs` names each one's package.
import { answerBrowserUse } from '../model/browser-use.js';
import { answerMidscene } from '../model/midscene.js';
import { answerStagehand } from '../model/stagehand.js';
import { here, PYTHON } from '../paths.js';
import { GOAL } from '../site/order.js';

export const stagehand = {
  needs: { npm: ['@browserbasehq/stagehand', 'zod'] },
  args: [here('scripts/stagehand-order.js')],
  answer: answerStagehand,
};

export const midscene = {
  needs: { npm: '@midscene/web' },
  args: [here('scripts/midscene-order.js')],
  answer: answerMidscene,
  leaves: ['midscene_run/report'],
};

export const browserUse = {
  needs: { pip: 'browser-use' },
  program: PYTHON,
  args: [here('scripts/browser-use-order.py'), GOAL],
  answer: answerBrowserUse,
  // Each of the first three would reach the internet.
  env: {
    ANONYMIZED_TELEMETRY: 'false',
    BROWSER_USE_VERSION_CHECK: 'false',
    BROWSER_USE_DISABLE_EXTENSIONS: '1',
    BROWSER_USE_CONFIG_DIR: 'config',
  },
};
