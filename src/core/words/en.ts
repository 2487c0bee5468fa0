// English has every entry, and says what each is for. Other languages give the entries that they have.

export const en = {
  patterns: {
    // Popups and their buttons
    /** What a cookie banner is about. It must also have a word of `consent`. */
    cookies: [
      /cookie|\bgdpr\b|we value your privacy|privacy (preference|choice|setting)/,
      /tracking technolog|store and\/or access information|personali[sz]ed ad/,
    ],
    consent: /\bus(e|es|ing)\b|consent|privacy|accept|prefere|necessary|essential|analytic|experience/,
    /** A cookie banner that never says "cookie". */
    trackerConsent: /(enable|allow|use)\b.{0,40}\b(services|trackers)\b.*\bconsent/,
    /** In a spec's own words: the step is about the cookie banner. */
    cookieTopic: /cookie|consent|privacy/,
    /** In a spec's own words: the claim is about a popup. */
    popupTopic: /pop-?up|banner|modal|dialog|overlay/,
    newsletter: [
      /newsletter|\bsubscrib|mailing list|your inbox|stay (in the loop|updated|up to date|in touch)/,
      /be the first to|join our|sign up (for|and|to|now)/,
    ],
    offer: [
      /\d ?(%|percent) off|[$€£]\d+ off|\bsave (up to )?\d+ ?%|discount|coupon|voucher|\bpromo/,
      /free (shipping|delivery|gift|trial)|(special|exclusive|limited([- ]time)?) (offer|deal)/,
      /(flash|summer|winter|spring|autumn|holiday|big|mega) sale|sale ends|black friday/,
      /don.t miss|spin (to|the)/,
    ],
    advertisement: /advertisement|sponsored/,
    appPromotion: /(get|download|install|try|open in) (our|the) .{0,12}app/,
    surveyOrNotifications: /(take|quick|short) .{0,12}survey|(enable|allow|turn on) (push )?notifications/,
    /** A popup that asks for a decision. */
    question: [
      /are you sure|do you (really )?want to|cancel (your|this|the|my)/,
      /\b(confirm|delete|remove|discard|unsaved|proceed|overwrite|charged|unsubscribe)/,
    ],
    /** Counts even in a cookie banner or a promotion. */
    seriousQuestion: /are you sure/,
    /** Looks like a `question`, and is not one. */
    smallPrint: /unsubscribe (at )?any ?time/,
    terms: /terms|agreement|agree/,
    /** A banner that takes being closed as consent. */
    closingAgrees: /by (closing|dismissing)|clos(e|ing) this (banner|notice)/,
    /** From here to `dismiss`: the whole name of a button. */
    refuseCookies: [
      /(i )?(reject|decline|refuse|deny|disagree|disable|disallow)( all)?( (optional|non-?essential|additional|unnecessary|analytics))?( cookies)?( (and|&) (close|continue))?/,
      /((use|accept|allow|continue with) )?only (strictly )?(necessary|essential|required)( cookies)?/,
      /((use|accept|allow|continue with) )?(strictly )?(necessary|essential|required)( cookies)? only/,
      /((use|accept|allow|continue with) )?necessary cookies/,
      /only (use|accept|allow) (strictly )?(necessary|essential|required)( cookies)?/,
      /(accept|allow) (necessary|essential)( cookies)?/,
      /(i )?(do not|don't) (accept|agree|consent|allow)( cookies)?/,
      /continue without (accepting|agreeing|cookies)|opt[- ]out/,
    ],
    decline: [
      /no,? thank(s| you).*|no,? i (don't|do not|prefer|'d rather|hate|like paying).*|no,? i'(ll|d) .*/,
      /(maybe |remind me |ask me )?later|not (right )?now|(i'm )?not interested/,
      /skip( ad| for now)?|decline( offer)?|continue (to( the)? (web)?site|without .*|in browser)/,
    ],
    close: [
      /(close|dismiss)( (this|the))?( (dialog|modal|pop-?up|banner|window|ad|advertisement|message|offer|form|newsletter|promotion|notice))*/,
      /[×✕✖✗╳xⓧ⨯❌]( close)?|close ×/,
    ],
    acknowledge: /got it/,
    cookieSettings: [
      /((manage|cookie|privacy|more|show|change|individual|my|your) )*(settings|preferences|options|choices)/,
      /manage( cookies)?|customi[sz]e.*|configure|let me choose/,
    ],
    saveSettings:
      /(save|confirm)( (my|current|your))?( (preferences|settings|choices?|selection|configuration))?( (and|&) (exit|close))?/,
    /** The short list for the planner, which has no popup to tell it what a button belongs to. */
    dismiss: /×|x|close|dismiss|no,? thanks|not now|maybe later|skip|got it|reject all|decline/,
    /** In the markup of a button that has no name. */
    closeIcon: /close|dismiss/,
    /** A button with one of these does more than close. */
    commitment: /accept|agree|allow|subscribe|sign|remove|delete/,
    all: /all/,

    // Errors
    /** Broad: a popup that may report an error is left open. */
    popupError: [
      /\b(error|fail(ed|ure)?|invalid|declined|denied|expired|unable|sorry|oops|wrong|problem|warning)\b/,
      /\b(incorrect|unavailable|cannot|could not|must|required|already)\b|\b(can|could|did|was|is)n?['’]t\b/,
      /\bnot (valid|be|been|saved|sent|applied|found|available|eligible)|no longer|try again|out of stock/,
    ],
    /** Narrow: counts even in a cookie banner or a promotion. */
    seriousPopupError: /\b(error|failed|could not)\b/,
    /** A new line beside a list, which says that more rows did not load. */
    listError: [
      /\b(?:error|failed|could ?n[o'’]t|unable to|went wrong|try again|retry|too many requests)\b/,
      /\b(?:log|sign) ?in to\b/,
    ],
    /** In the line that names an uploaded file. */
    uploadError: [
      /too (large|big)|exceed|not (allowed|supported|accepted|permitted)|unsupported|invalid/,
      /rejected|failed|error|can(no|')t/,
    ],
    /** How a line starts on the error page of a server, a framework or a bot check. Its status may be 200. */
    errorPage: [
      /(?:http |error )*[45]\d\d\b\W{0,4}(?:error\b|(?:page )?not found|forbidden|unauthori[sz]ed|bad (?:request|gateway)|internal (?:server )?error|service (?:temporarily )?unavailable|gateway time|too many requests)/,
      /(?:internal )?server error|bad gateway|service (?:temporarily )?unavailable|gateway time-?out/,
      /(?:page )?not found|application error/,
      /(?:oops\W+|sorry\W+)?(?:something went wrong|an (?:unexpected )?error (?:has )?occurred)/,
      /too many requests|(?:down for|under) maintenance/,
      /checking your browser|verify(?:ing)? (?:that )?you are (?:a )?human/,
    ],
    /** In an address that a spec expects: the error page is wanted. */
    errorAddress: /error|not-?found|forbidden|denied|\b[45]\d\d\b/,
    retry: /\b(retry|try again|resend|resubmit)\b/,

    // Signing in, and passwords
    signIn: /(?<![a-z])(?:log|sign)[\s_-]?(?:in|on)(?![a-z])/,
    signOut: /(?<![a-z])(log[\s_-]?(out|off)|sign[\s_-]?out)(?![a-z])/,
    password: /password|passwd|passphrase|pwd/,
    /** Too short to trust, except at the end of a name. */
    passwordShort: /\bpw/,
    /** May follow the word in the name of a password's own field. */
    passwordSuffix: /confirm\w*|again|field|input|box/,
    /** Broad: for hiding what is typed, where a wrong guess costs little. */
    passwordHint: /pass|pwd/,
    /** Broad: the name of a secret that the planner may type only into a password field. */
    passwordVariable: /pass|pwd|(^|[._])(pw|pin)($|_)/,
    /** Narrow: a step that asks for this expects a sign-in form. */
    passwordTopic: /password/,
    /** In the name of a form field that was sent. */
    passwordParameter: /pass(?:word|wd)/,

    // Lists and tables
    /** What pagers say. These words can only make a list fail as unfinished, or name the control that finishes it. */
    next: /next|forward|older(?: posts| entries)?/,
    previous: /prev(?:ious)?|newer(?: posts| entries)?/,
    more: /(?:load|show|view|see) (?:\d+ )?(?:more|older|earlier)(?: \p{L}+)?|more results/u,
    page: /page/,
    of: /of|out of/,
    to: /to|through/,
    goToPage: /go to/,
    article: /the/,
    results: /results/,
    /** A "more" button that puts its rows before the others. */
    addsAbove: /older|earlier/,
    /** The whole text of a row that is not there yet. */
    loadingRow: /loading/,
    /** The label of a table's last row. */
    total: /(grand |sub)?totals?|sum/,
    /** A cell in the row of units under a table's header. */
    unit: /[mk]?g|t|lbs?|oz|[mck]?m[²³]?|in|ft|m?l|h|min|m?s|days?|pcs|k?Wh?|°[CF]/,

    // Sentences of specs and models
    /** In a `do` sentence: the choice depends on the page's data. */
    comparison: [
      /\b(?:cheap|low|high|few|larg|small|bigg|long|short|fast|slow|near|clos|earli|lat|new|old|great)est\b/,
      /\b(?:cheaper|best|worst|most|least|top|(?:first|second|third|last)(?! name))\b/,
    ],
    /** In a `do` sentence: the choice depends on today's date. */
    relativeDay:
      /\b(?:today|tonight|tomorrow|yesterday|(?:this|next|last) (?:week|month|year|\w+day)|in \w+ days)\b/,
    /** Both ideas, and position, in a target's description. A target is short, so this list can be broader. */
    relativeTarget: [
      /\b(?!(?:re?quest|interest|suggest|contest|guest|digest|manifest|invest|forest|harvest)\b)\w{3,}est\b/,
      /\b(?:best|worst|most|least|m(?:ax|in)(?:imum)?|than|under|over)\b/,
      /\b(?:first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)|last|top|bottom|(?:left|right|top)most)\b/,
      /\b(?:next \w+day|next (?:week|month)|today|tomorrow|yesterday|tonight)\b/,
      /\b(?:current|recent|available|free|unread|overdue|random|any)\b/,
    ],
    /** Shows that a target describes a control, and is not just its name. */
    description: /^(?:the|an?) |'s /,
    /** A word that tells one field from its neighbour. */
    qualifier:
      /new|old|current|confirm\w*|repeat|again|billing|shipping|from|to|min\w*|max\w*|start|end|not?|un\w+/,
    /** What comes before the name of the control to click. */
    click: /\b(?:click|press|tap|hit)\s+(?:on\s+)?(?:the\s+)?(?:(?:button|link|tab)\s+)?/,
    /** With one of these, a click that the sentence names may not be wanted. */
    condition: /\b(not|never|without|if|unless|until|or|when|instead)\b|n['’]t\b/,
    typing: /\b(enter|type|fill|write|search|find|(log|sign) ?in)\b/,
    /** In a question whose answer needs the page's links. */
    link: /url|uri|link|href|website/,
    /** In a judge's reason, which then contradicts its "yes". */
    denial: /^no[,.]|\b(claim|statement|goal) (is|was|has) (false|untrue|incorrect|unsupported|not)\b/,
    /** A character of a number, in a script with no spaces. A quote may not cut between two of them. */
    numeral: [],
  },
  /** What a control's name says that it will do. */
  actions: {
    commit: 'save submit apply update confirm ok done send finish accept agree approve yes next',
    abandon: 'cancel discard close dismiss reset clear back previous reject decline deny no undo skip',
    destroy: 'delete erase archive disable deactivate revoke unsubscribe unfollow block',
    spend: 'pay buy purchase checkout',
    publish: 'publish share',
    draft: 'draft preview',
    edit: 'edit change modify rename',
    add: 'add create new',
    all: 'all everything',
    login: 'login',
    logout: 'logout',
    register: 'register',
  },
};

/** The words that the page script needs. It is loaded into every frame, so keep these few. */
export const enInPage = {
  patterns: {
    /** The whole text of a busy indicator, before any dots. */
    busy: [
      /loading|please wait/,
      /(?:loading|saving|searching|submitting|processing|sending|updating)[\w ]{0,20}(?=[.…])/,
      /(?:fetching|uploading|running|generating|thinking)[\w ]{0,20}(?=[.…])/,
    ],
    /** These speak of the page. "Processing…" may speak of an order. */
    pageLoading: /^\s*(?:loading|fetching|please wait)/,
    search: /search/,
    /** The button on a chosen option's tag. */
    removeChoice: /remove|close|delete|cancel/,
    calendar: /calendar|date/,
    /** A calendar's arrows. A pager's are `next` and `previous`. */
    calendarNext: /(^|[^a-z])next([^a-z]|$)/,
    calendarPrevious: /(^|[^a-z])prev(ious)?([^a-z]|$)/,
    calendarYear: /year/,
    calendarConfirm: /ok|apply|done/,
    /** What follows each number of a date. */
    yearSuffix: [],
    monthSuffix: [],
    daySuffix: /st|nd|rd|th/,
    /** As in "1st of May". */
    dateJoiner: /of/,
    /** After a number, which then means more than its digits. */
    magnitude: /thousand\b|million\b|billion\b/,
    /** A time or date in a text, which will be different tomorrow. */
    changingTime: [
      /\b(?:ago|just now|yesterday)\b|\d ?(?:ms|secs?|seconds?|mins?|minutes?)\b/,
      /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d/,
    ],
    /** Adds nothing to a control's name, unless it is the whole name. */
    filler: [
      /^(?:please )?(?:enter|view|go to) /,
      /(?<=^| )(?:an? |(?:the|your|my|this|please|here|now|required|optional)(?: |$))/,
    ],
    stopWord: /a|an|and|are|as|at|by|for|from|in|into|is|it|its|of|on|or|that|the|then|to|with/,
    /** Taken off the end of a word to get its stem. */
    inflection: /ing|ed|es|s/,
  },
  /** Names of one control. Each line's phrases are read as its first. */
  synonyms: [
    'login|log in|log on|logon|sign in|signin|sign on',
    'logout|log out|log off|sign out|signout',
    'register|sign up|signup|create an account|create account',
    'email|e mail address|email address|e mail',
    'username|user name',
    'phone|phone number|telephone number|telephone',
    'postcode|post code|postal code|zip code|zip',
    'firstname|first name|given name',
    'lastname|last name|family name|surname',
    'checkout|proceed to checkout|check out',
    'save|save changes',
    'delete|remove|destroy|trash',
    'cart|shopping cart|basket',
    'settings|preferences',
    'quantity|qty',
    'next|continue|next page|next step',
    'previous|prev|previous page',
  ],
};
