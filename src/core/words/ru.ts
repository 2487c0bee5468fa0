// Russian. en.ts says what each entry is for.
import type { Language } from './language.js';

export const ru: Language = {
  patterns: {
    next: /далее|впер[её]д|следующая/,
    previous: /назад|предыдущая/,
    more: /(?:показать|загрузить) ещ[её]/,
    page: /страница/,
    of: /из/,
    to: /до|по/,
  },
};
