// What pagers say. A word here can only make a list fail as unfinished, or name the control that finishes it.

const LANGUAGES = {
  en: {
    next: 'next|forward|older(?: posts| entries)?',
    previous: 'prev(?:ious)?|newer(?: posts| entries)?',
    more: '(?:load|show|view|see) (?:\\d+ )?(?:more|older|earlier)(?: \\p{L}+)?|more results',
    page: 'page',
    of: 'of|out of',
    to: 'to|through',
  },
  de: {
    next: 'weiter|nächste',
    previous: 'zurück|vorherige',
    more: '(?:mehr|weitere)(?: \\p{L}+)? (?:laden|anzeigen)',
    page: 'seite',
    of: 'von',
    to: 'bis',
  },
  fr: {
    next: 'suivante?',
    previous: 'précédente?',
    more: '(?:charger|afficher|voir) plus(?: de \\p{L}+)?',
    page: 'page',
    of: 'sur|de',
    to: 'à',
  },
  es: {
    next: 'siguiente',
    previous: 'anterior',
    more: '(?:cargar|mostrar|ver) más',
    page: 'página',
    of: 'de',
    to: 'al?',
  },
  pt: {
    next: 'próxim[ao]|seguinte',
    previous: 'anterior',
    more: '(?:carregar|mostrar|ver) mais',
    page: 'página',
    of: 'de',
    to: 'a|até',
  },
  it: {
    next: 'successiv[ao]|avanti',
    previous: 'precedente',
    more: '(?:carica|mostra) altr[oi]',
    page: 'pagina',
    of: 'di',
    to: 'a',
  },
  nl: {
    next: 'volgende',
    previous: 'vorige',
    more: 'meer laden|toon meer',
    page: 'pagina',
    of: 'van',
    to: 'tot',
  },
  ru: {
    next: 'далее|впер[её]д|следующая',
    previous: 'назад|предыдущая',
    more: '(?:показать|загрузить) ещ[её]',
    page: 'страница',
    of: 'из',
    to: 'до|по',
  },
  zh: {
    next: '下一?[页頁]',
    previous: '上一?[页頁]',
    more: '(?:加载|載入|显示|顯示|查看)更多',
    page: '[页頁第]',
    of: '[条條页頁]?[,，]? ?共',
    to: '至|到',
  },
  ja: {
    next: '次[への]?',
    previous: '前[への]?',
    more: 'もっと見る|さらに表示',
    page: 'ページ',
    of: '件? ?/ ?全?',
    to: 'から',
  },
  ko: { next: '다음', previous: '이전', more: '더 ?보기', page: '페이지', of: '/', to: '부터' },
};

/** A pattern for the word in any of the languages. */
export function wordFor(meaning: keyof typeof LANGUAGES.en): string {
  return `(?:${[...new Set(Object.values(LANGUAGES).map((words) => words[meaning]))].join('|')})`;
}
