// French. en.ts says what each entry is for.
import type { Language, PageLanguage } from './language.js';

export const fr: Language = {
  patterns: {
    consent: /utilis/,
    refuseCookies: /(tout )?refuser|continuer sans accepter/,
    close: /fermer/,
    signIn: /connexion|se connecter/,
    signOut: /déconne/,
    next: /suivante?/,
    previous: /précédente?/,
    more: /(?:charger|afficher|voir) plus(?: de \p{L}+)?/u,
    page: /page/,
    of: /sur|de/,
    to: /à/,
  },
};

export const frInPage: PageLanguage = {
  patterns: {
    calendarNext: /suivant/,
    calendarPrevious: /précédent/,
    calendarYear: /année/,
    daySuffix: /er/,
  },
};
