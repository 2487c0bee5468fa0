import { chromium } from 'playwright';
import { findBrowser } from '../../browser/launch/executable.js';
import { EnvironmentError, messageOf } from '../../core/errors.js';
import type { Finding } from './finding.js';

const LAUNCH_MS = 30_000;

/** Launches the browser for real: a file that is there may still lack its libraries. */
export async function examineBrowser(browserPath?: string): Promise<Finding[]> {
  try {
    const executablePath = await findBrowser(browserPath);
    const browser = await chromium.launch({ executablePath, timeout: LAUNCH_MS });
    try {
      const page = await browser.newPage();
      const detail = `${executablePath ?? "Playwright's Chromium"} (${browser.version()}) launches`;
      return [{ subject: 'Browser', state: 'ok', detail }, describeFonts(await page.evaluate(drawsChinese))];
    } finally {
      await browser.close();
    }
  } catch (error) {
    if (error instanceof EnvironmentError)
      return [{ subject: 'Browser', state: 'missing', detail: error.message }];
    const detail = `It does not launch: ${messageOf(error).split('\n')[0]}`;
    const remedy = `${browserPath ? 'Unset TASKRUN_BROWSER_PATH, or point it at a browser. ' : ''}To get a working one: taskrun install --with-deps`;
    return [{ subject: 'Browser', state: 'missing', detail, remedy }];
  }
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
    remedy: 'Install Noto Sans CJK. On Debian or Ubuntu: sudo apt-get install fonts-noto-cjk',
  };
}
