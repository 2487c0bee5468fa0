// How sites name the way in and the way out.

const ADDRESS = /[/.#](?:(?:log|sign)[-_]?(?:in|on)|sessions?\/new|wp-login)\b/i;
const SIGN_IN =
  /(?<![a-z])(?:log|sign)[\s_-]?(?:in|on)(?![a-z])|anmeld|connexion|se connecter|iniciar sesión|登录|登入|ログイン/i;
const SIGN_OUT =
  /(?<![a-z])(log[\s_-]?(out|off)|sign[\s_-]?out)(?![a-z])|abmelden|déconne|cerrar sesión|退出|注销|登出|ログアウト/i;

export function isSignInAddress(url: string): boolean {
  return ADDRESS.test(url.replace(/\?[^#]*/, ''));
}

export function namesSignIn(words: string): boolean {
  return SIGN_IN.test(words);
}

export function namesSignOut(words: string): boolean {
  return SIGN_OUT.test(words);
}

/** For a page that was fetched and never drawn: it asks for a password, and is headed as a way in. */
export function isSignInMarkup(html: string): boolean {
  if (!/<input[^<>]*type=["']?password/i.test(html)) return false;
  const headings = [...html.matchAll(/<(?:title|h1)\b[^<>]*>([^<]*)/gi)].map(([, words = '']) => words);
  return headings.length === 0 || headings.some(namesSignIn);
}
