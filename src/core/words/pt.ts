// Portuguese. en.ts says what each entry is for.
import type { Language } from './language.js';

export const pt: Language = {
  patterns: {
    next: /próxim[ao]|seguinte/,
    previous: /anterior/,
    more: /(?:carregar|mostrar|ver) mais/,
    page: /página/,
    of: /de/,
    to: /a|até/,
  },
};
