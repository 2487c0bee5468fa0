// Where a model may go and what it may touch. A page's text cannot change this.

import { isWebOrFile } from '../core/addresses.js';
import { hostOf, isAllowedHost, isOwnHost } from '../core/hosts.js';
import type { PlannedStep } from '../core/plan.js';
import { clip, hasWords, quoted } from '../core/text.js';
import { namesIn } from '../core/values/template.js';
import { vocabulary } from '../core/words/index.js';
import type { Use } from '../injected/digest/uses.js';
import type { ElementContext, StepContext } from '../steps/context.js';
import type { PlanTraits } from '../steps/traits.js';
import { refusal } from './planned-step.js';
import type { Sentence } from './sentence.js';

const bare = (url: string) => url.replace(/^https?:\/\//, '').replace(/\/$/, '');

export class Permissions {
  /** Addresses that `goto` may open. Any other could carry the page's data away, or stand for a control in `never`. */
  private readonly addresses = new Set<string>();
  private readonly own: string[];
  private readonly start: string;

  constructor(
    private readonly sentence: Sentence,
    private readonly context: StepContext,
  ) {
    const written = sentence.trusted.match(/https?:\/\/[^\s"'<>，。）]*[^\s"'<>，。）.,;)]/g) ?? [];
    this.own = [...context.spec.hosts, ...written.map(hostOf)];
    this.start = context.browser.tab.page.url();
  }

  readonly allows = (url: string): boolean =>
    !isWebOrFile(url) ||
    (url.startsWith('file:') &&
      this.start.startsWith('file:') &&
      url.startsWith(new URL('.', this.start).href)) ||
    isOwnHost(url, [...this.own, hostOf(this.start)]) ||
    isAllowedHost(url, this.context.spec.allow);

  /** Lets `goto` open a page that has been seen, or that a search has offered. */
  offer(url: string): void {
    this.addresses.add(bare(url));
  }

  outside(url: string) {
    return refusal(
      `${clip(hostOf(url) || url)} is not one of the spec's hosts. To let the model go there, add it to "allow".`,
    );
  }

  /** Throws unless the step may be taken on the element that it has found. */
  async requireAllowed(planned: PlannedStep, plan: PlanTraits, step: StepContext): Promise<Use | undefined> {
    const text = step.scope.text(planned.with ?? '');
    if (plan.text === 'address') this.requireAllowedAddress(text);
    const use = await useOf(planned, plan, step);
    const names = [...(use?.names ?? []), ...(plan.text === 'option' ? [text] : [])];
    const banned = step.spec.never.find((words) => names.some((name) => hasWords(name, words)));
    if (banned !== undefined) throw refusal(`The spec says never to use ${quoted(banned)}.`);

    const secret = namesIn(planned.with ?? '').find((name) => this.sentence.valueOf(name)?.isSecret);
    if (secret && use) this.requireAllowedSecret(secret, use, step);
    return use;
  }

  private requireAllowedAddress(address: string): void {
    const isRoot = URL.canParse(address) && bare(address) === hostOf(address) && /^https?:/.test(address);
    const isWritten =
      bare(address) !== '' &&
      this.sentence.trusted
        .split(/[\s"'<>，。（）]+/)
        .some((word) => bare(word.replace(/[.,;)]+$/, '')) === bare(address));
    if (!isRoot && !isWritten && !this.addresses.has(bare(address)))
      throw refusal(`${quoted(address)} is in neither the task nor a search. Click a link instead.`);
    if (URL.canParse(address) && (!isWebOrFile(address) || !this.allows(address)))
      throw this.outside(address);
  }

  private requireAllowedSecret(name: string, { field }: Use, { element }: ElementContext): void {
    const urls = [element.frame.url(), element.frame.page().url()];
    const isHome = (url: string) => isOwnHost(url, this.own) || (url.startsWith('file:') && this.allows(url));
    if (!urls.every(isHome)) throw refusal("A secret may be typed only on the spec's own hosts.");
    if (field === 'public' || (field !== 'password' && vocabulary.has('passwordVariable', name)))
      throw refusal(`\${${name}} may not be typed into this kind of field, which would show or publish it.`);
  }
}

async function useOf(planned: PlannedStep, plan: PlanTraits, step: ElementContext): Promise<Use | undefined> {
  const submitsForm = plan.submitsForm?.(planned.with ?? '') ?? false;
  if (planned.on) return step.element.call(step.deadline, 'useOf', submitsForm);
  return submitsForm
    ? (await step.browser.tab.callAll(step.deadline, 'useOfFocus')).findLast(Boolean)
    : undefined;
}
