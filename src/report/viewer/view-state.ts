import { useEffect, useState } from 'preact/hooks';

/** What the reader is looking at. It lives after the `#`, so that a link or a reload keeps it. */
export type View = Partial<Record<'view' | 'spec' | 'q' | 'status' | 'tag' | 'task' | 'step', string>>;

export function hashOf(view: View): string {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

/** Only opening a task from the list is added to the browser's history, so that Back leads to the list in one press. */
export type ChangeView = (part: View) => void;

export function useView(): [View, ChangeView] {
  const [view, setView] = useState(currentView);
  useEffect(() => {
    const follow = () => setView(currentView());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const change: ChangeView = (part) => {
    // From the address, because `view` lags behind a link that was just followed.
    const now = currentView();
    history[part.task && !now.task ? 'pushState' : 'replaceState'](null, '', hashOf({ ...now, ...part }));
    setView(currentView());
  };
  return [view, change];
}

function currentView(): View {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}
