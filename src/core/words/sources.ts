// What a text calls its list of sources. These words can only keep a marker from counting.

export const SOURCE_LIST_NAMES = [
  /(?:(?:my|the|key|main|web|cited) )?(?:sources?|references?|citations?)(?: (?:used|consulted|cited))?/,
  /(?:foot|end)notes|bibliography|works cited|further reading|(?:useful |related )?links|see also|(?:read|learn) more/,
  /quellen?(?:angaben|verzeichnis)?|literatur|références?|fuentes?|refer[eê]ncias?|fontes?|font[ie]|riferimenti|bron(?:nen)?/,
  /источники?|ссылки|литература/,
  /(?:参考|參考|引用|信息|资料|資料)?(?:来源|來源|资料|資料|文献|文獻|链接)|参考|參考|引用|出典|情報源|출처|참고\s?(?:문헌|자료)/,
];
