import { useEffect, useState } from 'preact/hooks';

/** What the reader is looking at. It lives after the `#`, so that a link or a reload keeps it. */
export type View = Partial<Record<'q' | 'status' | 'tag' | 'task' | 'step', string>>;

export function hashOf(view: View): string {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

/** The view, and a way to change it that adds nothing to the browser's history. */
export function useView(): [View, (change: View) => void] {
  const [view, setView] = useState(currentView);
  useEffect(() => {
    const follow = () => setView(currentView());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const change = (part: View) => {
    history.replaceState(null, '', hashOf({ ...currentView(), ...part }));
    setView(currentView());
  };
  return [view, change];
}

function currentView(): View {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}
