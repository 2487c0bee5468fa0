// German. en.ts says what each entry is for.
import type { Language, PageLanguage } from './language.js';

export const de: Language = {
  patterns: {
    consent: /verwende/,
    refuseCookies: /(alle )?ablehnen|nur (notwendige|essenzielle)( cookies)?/,
    close: /schließen/,
    signIn: /anmeld/,
    signOut: /abmelden/,
    next: /weiter|nächste/,
    previous: /zurück|vorherige/,
    more: /(?:mehr|weitere)(?: \p{L}+)? (?:laden|anzeigen)/u,
    page: /seite/,
    of: /von/,
    to: /bis/,
    total: /summe|gesamt/,
  },
};

export const deInPage: PageLanguage = {
  patterns: { calendarNext: /weiter|nächste/, calendarPrevious: /zurück|vorherig/, calendarYear: /jahr/ },
};
