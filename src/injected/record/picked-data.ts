// What to extract for an element that was pointed at. Its own text is the data, so no target may rest on that.
import { isStableName } from '../../core/names/meaning.js';
import type { PickedField } from '../../core/recording.js';
import type { TargetEntry } from '../../core/target.js';
import { collapseSpaces } from '../../core/text.js';
import { isField } from '../dom/control-state.js';
import { visibleText } from '../dom/text.js';
import { closest, closestMatch, descendants, encloses, parentOf } from '../dom/tree.js';
import { matchEntry } from '../targets/match.js';
import { byMarkup, classesOf, css, pathTo, selectorsOf, tagOf } from '../targets/selectors.js';
import { ownText } from '../widgets/opened.js';
import { captionOf, finds, rowAround, targetFor, wordsFor } from './targets.js';

const MOST_FIELDS = 8;

function nameOf(element: Element, words = ''): string {
  const markup = [element.id, ...classesOf(element)].find(isStableName);
  const kinds = [element.matches('h1, h2, h3, h4, h5, h6, a') && 'title', 'text'];
  return [words.length < 30 && words, markup, ...kinds].find(Boolean) || '';
}

export function fieldAt(element: Element): PickedField {
  if (isField(element))
    return { name: nameOf(element, wordsFor(element, 'read')[0]), from: targetFor(element, 'read').target };
  const isIt = (entry: TargetEntry) => finds(entry, element, 'read');
  const [row, caption] = [rowAround(element), captionOf(element)];
  const cell = closestMatch(element, 'td');
  // In a table, the row is known by its caption, and the value by its column.
  const inRow =
    row && cell && cell !== row.cell && css(`td:nth-child(${(cell as HTMLTableCellElement).cellIndex + 1})`);
  const name = nameOf(element, isStableName(element.id) ? '' : (row?.within.has ?? caption));
  if (inRow && !isStableName(element.id)) return { name, from: [{ ...inRow, within: [row.within] }] };
  return {
    name,
    from: [byMarkup(element, isIt) ?? css(pathTo(element, document.body).replace(':scope', 'body'))],
  };
}

function fieldsOf(item: Element, other: Element): NonNullable<PickedField['items']> {
  const fields: NonNullable<PickedField['items']> = {};
  const add = (name: string, field: (typeof fields)[string]) => {
    fields[name in fields ? `${name} ${Object.keys(fields).length + 1}` : name] = field;
  };
  const entryFor = (element: Element) => {
    const isShared = (each: string) =>
      item.querySelectorAll(each).length === 1 && other.querySelectorAll(each).length === 1;
    return [
      css(
        selectorsOf(element).find((each) => !each.startsWith('#') && isShared(each)) ?? pathTo(element, item),
      ),
    ];
  };
  const holders = descendants(item).filter(
    (each) => ownText(each) && visibleText(each) && !closestMatch(each, 'button'),
  );
  const outer = ownText(item)
    ? []
    : holders.filter((each) => !holders.some((box) => box !== each && encloses(box, each)));
  for (const holder of outer.slice(0, MOST_FIELDS)) add(nameOf(holder), { from: entryFor(holder) });
  if (outer.length === 0) add('text', {});
  const link = item.matches('a[href]') ? item : item.querySelector('a[href]');
  if (link) add('link', { from: link === item ? undefined : entryFor(link), attr: 'href' });
  return fields;
}

/** Undefined unless the two are in different items of one list. */
export function listOf(one: Element, other: Element): PickedField | undefined {
  const list = closest(one, (box) => encloses(box, other));
  const [first, second] = [one, other].map((each) => closest(each, (item) => parentOf(item) === list));
  if (!list || !first || !second || first.localName !== second.localName) return undefined;
  const name =
    [list.id, ...classesOf(list)].find(isStableName) ??
    (collapseSpaces(captionOf(list)).slice(0, 30) || 'items');
  const table =
    first.matches('tr, [role=row]') && closestMatch(list, 'table:has(th), [role=grid], [role=table]');
  if (table)
    return { name: fieldAt(table).name.replace(/^text$/, 'rows'), from: fieldAt(table).from, items: 'table' };

  const shared = classesOf(first).filter((each) => second.classList.contains(each));
  const isTheItems = (entry: TargetEntry) => {
    const { elements } = matchEntry(entry, 'read');
    const isItem = (each: Element) => parentOf(each) === list;
    return elements.includes(first) && elements.includes(second) && elements.every(isItem);
  };
  const own = [...shared.map((each) => `.${each}`), tagOf(first)];
  const each =
    byMarkup(first, isTheItems, own) ??
    css(`${pathTo(list, document.body).replace(':scope', 'body')} > ${own[0]}`);
  return { name, from: [each], items: fieldsOf(first, second) };
}
