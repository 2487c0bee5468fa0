// Spanish. en.ts says what each entry is for.
import type { Language, PageLanguage } from './language.js';

export const es: Language = {
  patterns: {
    consent: /utiliz/,
    refuseCookies: /rechazar( tod[oa]s?)?/,
    close: /cerrar/,
    signIn: /iniciar sesión/,
    signOut: /cerrar sesión/,
    next: /siguiente/,
    previous: /anterior/,
    more: /(?:cargar|mostrar|ver) más/,
    page: /página/,
    of: /de/,
    to: /al?/,
  },
};

export const esInPage: PageLanguage = {
  patterns: {
    calendarNext: /siguiente/,
    calendarPrevious: /anterior/,
    calendarYear: /año/,
    daySuffix: /º/,
    dateJoiner: /de/,
  },
};
