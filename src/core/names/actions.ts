// What a control's name says that it will do.
import { LANGUAGES } from '../words/index.js';
import { meaningOf } from './meaning.js';

/** Those that must never be taken for a name that does not ask for them. */
const GRAVE = ['abandon', 'destroy', 'spend', 'publish', 'draft', 'all', 'logout'];

export function actionsOf(name: string): string[] {
  const meaning = meaningOf(name);
  const says = (word: string) => (/^\w/.test(word) ? meaning.split(' ') : meaning).includes(word);
  const named = LANGUAGES.flatMap(({ actions = {} }) => Object.entries(actions)).filter(([, words]) =>
    words.split(' ').some(says),
  );
  return [...new Set(named.map(([action]) => action))];
}

/** Whether a control called `found` plainly does something else than one called `wanted`, whoever says otherwise. */
export function doesOtherwise(wanted: string, found: string): boolean {
  const [asked, offered] = [actionsOf(wanted), actionsOf(found)];
  if (offered.some((action) => GRAVE.includes(action) && !asked.includes(action))) return true;
  const isPlainCommit = (actions: string[]) => actions.join() === 'commit';
  if (asked.length === 0 || offered.length === 0 || asked.some((action) => offered.includes(action)))
    return false;
  // A form's "Create" or "Sign in" may well have become its "Submit".
  return asked.some((action) => GRAVE.includes(action)) || !(isPlainCommit(asked) || isPlainCommit(offered));
}
