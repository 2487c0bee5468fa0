// Operates a drop-down or an autocomplete that is not a native select.

import { TaskError } from '../core/errors.js';
import { hasWords, nameKey, quoted } from '../core/text.js';
import type { Chip, Choice, List, Offer } from '../injected/widgets/list.js';
import type { ReadBack } from '../steps/definition.js';
import { type ChoiceContext, statesChoice } from './command-menu.js';
import { NO_LIST, OptionSearch } from './option-search.js';
import { areChosen, chooseNative, chosenIn, optionsNamed } from './options.js';
import { notKept, Widget } from './widget.js';

const isSame = (a: string, b: string) => nameKey(a) === nameKey(b);

/** Several choices may be shown as one text, or each with a cross beside it. */
const piecesOf = (texts: string[]) =>
  texts
    .flatMap((text) => [text, ...text.split(/[,;、] ?/)])
    .map((text) => text.replace(/^[×✕] ?| ?[×✕]$/g, ''))
    .filter(Boolean);

class Dropdown {
  private readonly search: OptionSearch;
  private readonly picked: Offer[] = [];
  /** The label that each wanted option turned out to have. */
  private readonly labels: string[] = [];
  /** Labels that the list itself marked as chosen after the clicks. */
  private marked: string[] = [];
  private closedItself = false;

  constructor(
    private readonly widget: Widget,
    private readonly before: Choice,
    /** A list that is always on show. */
    private readonly isListbox: boolean,
  ) {
    this.search = new OptionSearch(widget);
  }

  async choose(wanted: string[]): Promise<void> {
    const { backing } = this.before;
    const labels = wanted.map((each) => optionsNamed(backing ?? [], each)[0]?.label ?? each);
    if (backing && areChosen(backing, labels)) return void this.labels.push(...labels);
    await this.dropOthers(labels);
    for (const label of labels) this.labels.push(await this.pick(label, labels.length > 1));

    const list = await this.list();
    const { isListbox } = this;
    if (list.isMultiple || isListbox)
      this.marked = list.offers.flatMap(({ label, selected }) => (selected ? label : []));
    this.closedItself = !(await this.isOpen());
    if (!isListbox) await this.widget.close(() => this.isOpen());
    await this.dropChips();
  }

  /** Earlier choices that the list did not mark, or left out, still show in the control. */
  private async extraChips(): Promise<Chip[]> {
    const chips = (await this.widget.ask('readChips')) ?? [];
    const others = chips.filter(({ text }) => !this.labels.some((label) => isSame(text, label)));
    const wasThere = ({ text }: Chip) => piecesOf(this.before.texts).some((piece) => isSame(piece, text));
    return chips.length > this.labels.length ? others.filter(wasThere) : [];
  }

  private async dropChips(): Promise<void> {
    const count = (await this.extraChips()).length;
    for (let left = count; left > 0; left--) {
      await this.widget.click((await this.extraChips())[0]?.ref);
      await this.widget.settle();
    }
    if (count > 0 && !this.isListbox) await this.widget.close(() => this.isOpen());
  }

  async readBack(): Promise<void> {
    const expected = quoted(this.labels.join(', '));
    let choice: Choice | undefined;
    do {
      choice = await this.choice();
      // Choosing may lead to another page.
      if (!choice) return;
      const isKept = choice.backing
        ? areChosen(choice.backing, this.labels)
        : this.showsAll(choice) && (await this.extraChips()).length === 0;
      if (isKept) return;
    } while (await this.widget.context.deadline.poll());
    const shown = quoted([...new Set([...choice.texts, choice.input])].filter(Boolean).join(', '));
    throw notKept('drop-down', expected, choice.backing ? chosenIn(choice.backing) : shown);
  }

  private async list(): Promise<List> {
    return (await this.widget.ask('readList')) ?? NO_LIST;
  }

  private choice(): Promise<Choice | undefined> {
    const refs = this.picked.map(({ ref }) => ref);
    return this.widget.ask('readChoice', refs);
  }

  private async isOpen(): Promise<boolean> {
    const { offers } = await this.list();
    if (this.picked.length === 0) return offers.length > 0;
    // A choice may bring new text to the page, which is no list.
    const seen = [...this.search.seen.values()];
    const again = offers.filter(({ label }) => seen.some((offer) => offer.label === label));
    return again.length > 1 || offers.some(({ ref }) => seen.some((offer) => offer.ref === ref));
  }

  private async opened(): Promise<List> {
    if (!(await this.isOpen())) await this.widget.open();
    return this.list();
  }

  /** As in a native select, the options asked for replace those that were chosen. */
  private async dropOthers(labels: string[]): Promise<void> {
    const { offers, isMultiple } = await this.opened();
    const kept = labels.flatMap((label) => optionsNamed(offers, label));
    const { backing } = this.before;
    for (const offer of isMultiple ? offers : []) {
      const isChosen = backing
        ? optionsNamed(backing, offer.label).some(({ selected }) => selected)
        : offer.selected;
      if (!isChosen || offer.disabled || kept.includes(offer)) continue;
      await this.widget.click(optionsNamed((await this.opened()).offers, offer.label)[0]?.ref);
      await this.widget.settle();
    }
  }

  private async pick(wanted: string, isOneOfSeveral: boolean): Promise<string> {
    const list = this.picked.length > 0 ? await this.opened() : await this.list();
    const { backing, texts } = this.before;
    const isMultiple = list.isMultiple || isOneOfSeveral;
    const wasChosen = backing
      ? optionsNamed(backing, wanted).some(({ selected }) => selected)
      : list.offers.length > 0 && piecesOf(texts).some((piece) => isSame(piece, wanted));
    // A second click would take it away again, and some lists leave out what is chosen.
    if (wasChosen && (isMultiple || optionsNamed(list.offers, wanted).length === 0)) return wanted;
    const levels = wanted.split(/ [/>›] /);
    const isOffered = (label = '') => optionsNamed(list.offers, label).length > 0;
    if (isOffered(wanted) || !isOffered(levels[0])) return this.take(wanted, list);
    const path: string[] = [];
    for (const level of levels) path.push(await this.take(level, list));
    return path.join(' / ');
  }

  /** Clicks an option, and gives its label. */
  private async take(wanted: string, list: List): Promise<string> {
    const { widget } = this;
    const { backing, texts, input, isTyped } = this.before;
    do {
      const offer = await this.search.find(wanted);
      // A second click may take a single choice away too. Text that was typed to search is no choice yet.
      const isShown = [...texts, isTyped ? '' : input].some((text) => isSame(text, offer.label));
      const isOn = (list.isMultiple || isShown) && offer.selected && !backing;
      if (!isOn && !(await widget.click(offer.ref))) continue;
      if (!isSame(offer.label, wanted)) widget.context.report.note(`Chose ${quoted(offer.label)}.`);
      this.picked.push(offer);
      await widget.settle();
      return offer.label;
    } while (await widget.context.deadline.poll());
    throw new TaskError(
      'ACTION_FAILED',
      `The list kept replacing ${quoted(wanted)} before it could be clicked.`,
    );
  }

  private showsAll({ texts, beside, input }: Choice): boolean {
    const isJustTyped = input === this.search.typed;
    const pieces = piecesOf([...texts, ...(isJustTyped ? [] : [input])]);
    const earlier = piecesOf([...this.before.texts, this.before.input]);
    const offered = [...this.search.seen.values()];
    const news = pieces.filter((piece) => !earlier.includes(piece) && /[\p{L}\p{N}]/u.test(piece));
    return this.labels.every((label) => {
      const others = offered.filter((offer) => offer.label !== label);
      if (pieces.some((piece) => isSame(piece, label))) return true;
      if (isJustTyped && this.closedItself && isSame(input, label)) return true;
      const unwanted = others.filter((offer) => !this.labels.includes(offer.label));
      if (news.some((piece) => unwanted.some((offer) => isSame(offer.label, piece)))) return false;
      // The control may show a shorter or longer form: "OSL" for "Oslo (OSL)", or "3 selected".
      const isForm = (piece: string) =>
        (hasWords(label, piece) &&
          !others.some((offer) => hasWords(offer.label, piece) && this.labels.length > 1)) ||
        hasWords(piece, label);
      const isShortened = this.picked.some(
        (offer) =>
          offer.label === label &&
          pieces.some((piece) => isSame(piece, offer.title) || piece === offer.value),
      );
      const isBeside = (lines: string[]) =>
        lines.some((line) => statesChoice(line, label, offered, this.before.beside));
      const isNowBeside = this.closedItself && isBeside(beside) && !isBeside(this.before.beside);
      return news.some(isForm) || isShortened || isNowBeside || this.marked.includes(label);
    });
  }
}

/** Chooses from any kind of drop-down. */
export async function choose(wanted: string[], context: ChoiceContext): Promise<ReadBack> {
  if (await context.element.call(context.deadline, 'options')) return chooseNative(wanted, context);
  const widget = await Widget.watch(context);
  const before = (await widget.ask('readChoice', [])) ?? { texts: [], beside: [], input: '' };
  const isListbox = (await context.element.call(context.deadline, 'opens')) === 'listbox';
  const dropdown = new Dropdown(widget, before, isListbox);
  await dropdown.choose(wanted);
  return () => dropdown.readBack();
}
