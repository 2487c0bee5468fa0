// Japanese. en.ts says what each entry is for.
import type { Language } from './language.js';

export const ja: Language = {
  patterns: {
    signIn: /ログイン/,
    signOut: /ログアウト/,
    next: /次[への]?/,
    previous: /前[への]?/,
    more: /もっと見る|さらに表示/,
    page: /ページ/,
    of: /件? ?\/ ?全?/,
    to: /から/,
    total: /合計/,
  },
};
