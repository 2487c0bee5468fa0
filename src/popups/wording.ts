// Tells by its words what a popup is, and which of its buttons turns it down.

import { collapseSpaces } from '../core/text.js';
import type { Button } from '../injected/popups/buttons.js';

export type Kind = 'cookie banner' | 'promotion' | 'notice';

const anyOf = (...parts: string[]) => new RegExp(parts.join('|'), 'i');
const wholly = (...parts: string[]) => new RegExp(`^(?:${parts.join('|')})$`, 'i');

const COOKIES = anyOf(
  'cookie',
  String.raw`\bgdpr\b`,
  'we value your privacy',
  'privacy (preference|choice|setting)',
  'tracking technolog',
  'store and/or access information',
  'personali[sz]ed ad',
  '隐私(偏好|设置)',
  '跟踪技术',
);
const CONSENT = anyOf(
  String.raw`\bus(e|es|ing)\b`,
  'consent',
  'privacy',
  'accept',
  'prefere',
  'necessary',
  'essential',
  'analytic',
  'experience',
  'verwende',
  'utilis',
  'utiliz',
  '使用',
  '同意',
  '接受',
);
const SERVICES = /(enable|allow|use)\b.{0,40}\b(services|trackers)\b.*\bconsent/i;

const PROMOTIONS = [
  anyOf(
    'newsletter',
    String.raw`\bsubscrib`,
    'mailing list',
    'your inbox',
    'stay (in the loop|updated|up to date|in touch)',
    'be the first to',
    'join our',
    'sign up (for|and|to|now)',
    '订阅',
    '訂閱',
  ),
  anyOf(
    String.raw`\d ?(%|percent) off`,
    String.raw`[$€£]\d+ off`,
    String.raw`\bsave (up to )?\d+ ?%`,
    'discount',
    'coupon',
    'voucher',
    String.raw`\bpromo`,
    'free (shipping|delivery|gift|trial)',
    '(special|exclusive|limited([- ]time)?) (offer|deal)',
    '(flash|summer|winter|spring|autumn|holiday|big|mega) sale',
    'sale ends',
    'black friday',
    'don.t miss',
    'spin (to|the)',
    '优惠',
    '優惠',
    '折扣',
    String.raw`\d ?折`,
    '促销',
    '特惠',
    '大促',
    '红包',
    '礼包',
    '福利',
    '限时',
    '秒杀',
    '立减',
    '抽奖',
    '新人',
    '立即(领取|抢购)',
  ),
  anyOf('advertisement', 'sponsored', '广告', '廣告'),
  anyOf(
    '(get|download|install|try|open in) (our|the) .{0,12}app',
    '(下载|打开).{0,6}(app|客户端)',
    '扫码关注',
    '公众号',
  ),
  anyOf(
    '(take|quick|short) .{0,12}survey',
    '(enable|allow|turn on) (push )?notifications',
    '问卷',
    '开启通知',
  ),
];
const PROMOTION_MARKUP = /newsletter|promo(?!t[a-h])|advert|interstitial|(^|[\s_-])ads?($|[\s_-])/i;

const TROUBLE = anyOf(
  String.raw`\b(error|fail(ed|ure)?|invalid|declined|denied|expired|unable|sorry|oops|wrong|problem|warning|incorrect|unavailable|cannot|could not|must|required|already)\b`,
  "\\b(can|could|did|was|is)n?['’]t\\b",
  String.raw`\bnot (valid|be|been|saved|sent|applied|found|available|eligible)`,
  'no longer',
  'try again',
  'out of stock',
  '失败',
  '错误',
  '无效',
  '异常',
  '不足',
  '过期',
  '无法',
  '不能',
  '不可',
  '抱歉',
  '重试',
  '未能',
  '警告',
);
const QUESTION = anyOf(
  'are you sure',
  'do you (really )?want to',
  String.raw`\b(confirm|delete|remove|discard|unsaved|proceed|overwrite|charged|unsubscribe)`,
  'cancel (your|this|the|my)',
  '确[定认]',
  '是否',
  '删除',
  '取消订',
);
const SMALL_PRINT = /unsubscribe (at )?any ?time|(可)?随时取消订阅/gi;
const GRAVE = anyOf('are you sure', String.raw`\b(error|failed|could not)\b`, '确定要', '失败', '错误');
const TERMS = anyOf('terms', 'agreement', 'agree', '协议', '条款', '同意');

const NEEDED = '(strictly )?(necessary|essential|required)( cookies)?';
const REFUSES = wholly(
  '(i )?(reject|decline|refuse|deny|disagree|disable|disallow)( all)?( (optional|non-?essential|additional|unnecessary|analytics))?( cookies)?( (and|&) (close|continue))?',
  `((use|accept|allow|continue with) )?(only ${NEEDED}|${NEEDED} only|necessary cookies)`,
  `only (use|accept|allow) ${NEEDED}`,
  '(accept|allow) (necessary|essential)( cookies)?',
  "(i )?(do not|don't) (accept|agree|consent|allow)( cookies)?",
  'continue without (accepting|agreeing|cookies)',
  'opt[- ]out',
  '(全部|我)?拒[绝絕](全部|所有)?(非必要|可选)?的? ?(cookies?)?',
  '不(同意|接受)',
  '[仅只僅](接受|使用|允许|限)?(必要|必需)的?项? ?(cookies?)?',
  '(alle )?ablehnen|nur (notwendige|essenzielle)( cookies)?|(tout )?refuser|continuer sans accepter|rechazar( tod[oa]s?)?|rifiuta( tutt[oi])?',
);
const DECLINES = wholly(
  'no,? thank(s| you).*',
  "no,? i (don't|do not|prefer|'d rather|hate|like paying).*",
  "no,? i'(ll|d) .*",
  '(maybe |remind me |ask me )?later',
  "not (right )?now|(i'm )?not interested",
  'skip( ad| for now)?|decline( offer)?',
  'continue (to( the)? (web)?site|without .*|in browser)',
  '不[用了要][了]?[, ]*(谢谢)?|不需要|不感兴趣|暂不.{0,4}|(以后|稍后|下次)再说|(残忍|狠心)(拒绝|离开)|放弃(优惠|福利|领取)|跳过(广告)?',
);
const CLOSES = wholly(
  '(close|dismiss)( (this|the))?( (dialog|modal|pop-?up|banner|window|ad|advertisement|message|offer|form|newsletter|promotion|notice))*',
  '[×✕✖✗╳xⓧ⨯❌]( close)?|close ×',
  '(关闭|關閉)(弹窗|广告|窗口)?|schließen|fermer|cerrar',
);
const ACKNOWLEDGES = wholly('got it', '我?知道了');
const AGREES = anyOf(
  'accept',
  'agree',
  'allow',
  'subscribe',
  'sign',
  'remove',
  'delete',
  '同意',
  '接受',
  '删除',
);
const SETTINGS = wholly(
  '((manage|cookie|privacy|more|show|change|individual|my|your) )*(settings|preferences|options|choices)',
  'manage( cookies)?|customi[sz]e.*|configure|let me choose',
  '(管理|cookie ?|隐私)?(设置|偏好|选项)+|自定义',
);
const SAVES = wholly(
  '(save|confirm)( (my|current|your))?( (preferences|settings|choices?|selection|configuration))?( (and|&) (exit|close))?',
  '(保存|确认)(我的)?(设置|选择|偏好)?',
);

const LONGEST_PROMOTION = 800;

export function kindOf(text: string, hints: string): Kind {
  const line = collapseSpaces(text);
  if ((COOKIES.test(line) && CONSENT.test(line)) || SERVICES.test(line)) return 'cookie banner';
  if (/cookie|gdpr/i.test(hints) && CONSENT.test(line)) return 'cookie banner';
  const promotes = PROMOTIONS.some((topic) => topic.test(line)) || PROMOTION_MARKUP.test(hints);
  return promotes && line.length <= LONGEST_PROMOTION ? 'promotion' : 'notice';
}

/** Whether it asks for a decision, or says that something went wrong. After an action, a hint of that is enough. */
export function needsAttention(text: string, kind: Kind, followsAction: boolean): boolean {
  const line = collapseSpaces(text).replace(SMALL_PRINT, '');
  const isStrict = kind === 'notice' || (followsAction && kind === 'promotion');
  return GRAVE.test(line) || (isStrict && (TROUBLE.test(line) || QUESTION.test(line)));
}

/** Whether a step's name or a claim is about what the popup is about. */
export function sharesTopic(words: string, text: string, kind: Kind): boolean {
  if (kind === 'cookie banner') return /cookie|consent|privacy|隐私/i.test(words);
  return PROMOTIONS.some((topic) => topic.test(words) && topic.test(text));
}

export const speaksOfPopups = (claim: string) => /pop-?up|banner|modal|dialog|overlay|弹窗|横幅/i.test(claim);

const keyOf = (name: string) =>
  collapseSpaces(name.normalize('NFKC'))
    .replaceAll('’', "'")
    .replace(/(?:[\s.!。>›→»]|\ufe0f)+$/, '');

export interface WayOut<B> {
  button: B;
  /** `prepares` only leads to the button that refuses. */
  does: 'refuses' | 'closes' | 'prepares';
}

/** The button that turns the popup down. It is never one that accepts, nor one of several alike. */
export function wayOut<B extends Button>(all: B[], kind: Kind, text: string): WayOut<B> | undefined {
  const buttons = all.filter((each) => each.kind === 'button');
  const called = (words: RegExp) =>
    buttons.filter(({ names }) => names.some((name) => words.test(keyOf(name))));
  const icons = buttons.filter(
    ({ names, hints }) => names.length === 0 && /close|dismiss|guanbi/i.test(hints),
  );
  const crosses = [...called(CLOSES), ...icons].filter(
    ({ names }) => !names.some((name) => AGREES.test(name)),
  );
  const closers = crosses.length <= 2 ? crosses : [];
  const way = (does: WayOut<B>['does'], [button]: B[]) => button && { button, does };
  if (kind !== 'cookie banner') {
    const nods = TERMS.test(text) ? [] : called(ACKNOWLEDGES);
    return way('closes', [...closers, ...called(DECLINES), ...nods]);
  }
  const saves = called(SAVES);
  const ticked = saves.length > 0 ? all.filter((each) => each.kind === 'ticked') : [];
  const closingAgrees = /by (closing|dismissing)|clos(e|ing) this (banner|notice)|关闭.{0,10}(即|表示)/i.test(
    text,
  );
  const refusals = called(REFUSES).sort(
    (a, b) => Number(/all|全部/i.test(b.names.join())) - Number(/all|全部/i.test(a.names.join())),
  );
  return (
    way('refuses', [...refusals, ...called(DECLINES)]) ??
    way('prepares', ticked) ??
    way('refuses', saves) ??
    way('closes', closingAgrees ? [] : closers) ??
    way('prepares', called(SETTINGS))
  );
}
