// Recognises sign-in and sign-out pages and controls.
import { vocabulary } from './words/index.js';

const ADDRESS = /[/.#](?:(?:log|sign)[-_]?(?:in|on)|sessions?\/new|wp-login)\b/i;

export function isSignInAddress(url: string): boolean {
  return ADDRESS.test(url.replace(/\?[^#]*/, ''));
}

export function namesSignIn(words: string): boolean {
  return vocabulary.has('signIn', words);
}

export function namesSignOut(words: string): boolean {
  return vocabulary.has('signOut', words);
}

/** For a page that was fetched and never drawn: it asks for a password, and its heading says to sign in. */
export function isSignInMarkup(html: string): boolean {
  if (!/<input[^<>]*type=["']?password/i.test(html)) return false;
  const headings = [...html.matchAll(/<(?:title|h1)\b[^<>]*>([^<]*)/gi)].map(([, words = '']) => words);
  return headings.length === 0 || headings.some(namesSignIn);
}
