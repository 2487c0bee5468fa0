// What a control's name says that it will do.
import { LANGUAGES } from '../words/index.js';
import { meaningOf } from './meaning.js';

/** A control with one of these actions is never chosen unless the wanted name has it too. */
const RISKY = ['abandon', 'destroy', 'spend', 'publish', 'draft', 'all', 'logout'];

export function actionsOf(name: string): string[] {
  const meaning = meaningOf(name);
  const says = (word: string) => (/^\w/.test(word) ? meaning.split(' ') : meaning).includes(word);
  const named = LANGUAGES.flatMap(({ actions = {} }) => Object.entries(actions)).filter(([, words]) =>
    words.split(' ').some(says),
  );
  return [...new Set(named.map(([action]) => action))];
}

/** Whether a control called `found` clearly does something other than one called `wanted`. It overrules the model. */
export function doesOtherwise(wanted: string, found: string): boolean {
  const [asked, offered] = [actionsOf(wanted), actionsOf(found)];
  if (offered.some((action) => RISKY.includes(action) && !asked.includes(action))) return true;
  const isPlainCommit = (actions: string[]) => actions.join() === 'commit';
  if (asked.length === 0 || offered.length === 0 || asked.some((action) => offered.includes(action)))
    return false;
  // A form's "Create" or "Sign in" may well have become its "Submit".
  return asked.some((action) => RISKY.includes(action)) || !(isPlainCommit(asked) || isPlainCommit(offered));
}
