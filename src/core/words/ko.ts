// Korean. en.ts says what each entry is for.
import type { Language, PageLanguage } from './language.js';

export const ko: Language = {
  patterns: {
    next: /다음/,
    previous: /이전/,
    more: /더 ?보기/,
    page: /페이지/,
    of: /\//,
    to: /부터/,
  },
};

export const koInPage: PageLanguage = {
  patterns: { yearSuffix: /년/, monthSuffix: /월/ },
};
