// Notices the permissions that a page asks for and does not get. They reach the task's logs through the console.
import type { PageLog } from '../../core/results.js';

const DENIED = 'The page was denied a permission: ';

/** Runs in the page, so it may use nothing from outside. */
function watchDenials(lead: string): void {
  const log = console.error.bind(console);
  const tell = (name: string) => log(lead + name);
  const wrap = (
    owner: object | undefined,
    key: string,
    around: (call: () => unknown, args: unknown[]) => unknown,
  ) => {
    const original = owner && Reflect.get(owner, key);
    if (typeof original !== 'function') return;
    const apply = (_: unknown, self: unknown, args: unknown[]) =>
      around(() => Reflect.apply(original, self, args), args);
    Reflect.set(owner as object, key, new Proxy(original, { apply }));
  };
  const tellIfRefused = (asked: unknown, name: string) =>
    Promise.resolve(asked).catch((error) => {
      if (error?.name === 'NotAllowedError') tell(name);
      throw error;
    });

  for (const key of ['getCurrentPosition', 'watchPosition'])
    wrap(window.Geolocation?.prototype, key, (call, args) => {
      const onError = args[1];
      args[1] = (error: GeolocationPositionError) => {
        if (error.code === error.PERMISSION_DENIED) tell('geolocation');
        if (typeof onError === 'function') onError(error);
      };
      return call();
    });
  wrap(window.Notification, 'requestPermission', async (call) => {
    const answer = await call();
    if (answer !== 'granted') tell('notifications');
    return answer;
  });
  wrap(window.MediaDevices?.prototype, 'getUserMedia', (call, [wanted]) =>
    tellIfRefused(call(), (wanted as MediaStreamConstraints | undefined)?.video ? 'camera' : 'microphone'),
  );
  for (const key of ['read', 'readText'])
    wrap(window.Clipboard?.prototype, key, (call) => tellIfRefused(call(), 'clipboard-read'));
}

export function denialScript(): string {
  return `if (window.__taskrun) (${watchDenials})(${JSON.stringify(DENIED)});`;
}

/** A line for each permission that may explain a failure. */
export function adviceOnDenials(logs: PageLog[]): string[] {
  return ['geolocation', 'notifications', 'camera', 'microphone', 'clipboard-read']
    .filter((name) => logs.some(({ text }) => text === DENIED + name))
    .map((name) =>
      name === 'geolocation'
        ? 'The page asked where the browser is, and was denied. To tell it, set `browser.geolocation`.'
        : `The page was denied the permission "${name}". To grant it, add it to \`browser.permissions\`.`,
    );
}
