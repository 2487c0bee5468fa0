// Dutch. en.ts says what each entry is for.
import type { Language } from './language.js';

export const nl: Language = {
  patterns: {
    next: /volgende/,
    previous: /vorige/,
    more: /meer laden|toon meer/,
    page: /pagina/,
    of: /van/,
    to: /tot/,
  },
};
