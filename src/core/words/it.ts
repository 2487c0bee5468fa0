// Italian. en.ts says what each entry is for.
import type { Language } from './language.js';

export const it: Language = {
  patterns: {
    refuseCookies: /rifiuta( tutt[oi])?/,
    next: /successiv[ao]|avanti/,
    previous: /precedente/,
    more: /(?:carica|mostra) altr[oi]/,
    page: /pagina/,
    of: /di/,
    to: /a/,
  },
};
