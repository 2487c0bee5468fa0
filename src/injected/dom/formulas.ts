// A typeset formula is a heap of placed glyphs. Its source, or the MathML kept beside it, says what it means.

const FORMULA_CLASS = /^(katex|mwe-math-element|MathJax(_SVG|_CHTML)?)$/;

/** As KaTeX, MathJax, MediaWiki or the browser draws one. */
export function isFormula(element: Element): boolean {
  const { localName } = element;
  if (localName === 'math' || localName === 'mjx-container') return true;
  const name = localName === 'span' ? element.className : '';
  return name !== '' && /katex|math/i.test(name) && name.split(' ').some((each) => FORMULA_CLASS.test(each));
}

const mathIn = (formula: Element) => (formula.localName === 'math' ? formula : formula.querySelector('math'));

const group = (tex = '') => ([...tex].length === 1 ? tex : `{${tex}}`);

function texOf(node: Element): string {
  const parts = [...node.children].map(texOf);
  const [first = '', second, third] = parts;
  switch (node.localName) {
    case 'semantics':
      return first;
    case 'mphantom':
      return '';
    case 'msup':
    case 'mover':
      return `${first}^${group(second)}`;
    case 'msub':
    case 'munder':
      return `${first}_${group(second)}`;
    case 'msubsup':
    case 'munderover':
      return `${first}_${group(second)}^${group(third)}`;
    case 'mfrac':
      return Number.parseFloat(node.getAttribute('linethickness') ?? '') === 0
        ? `{${first}\\atop ${second}}`
        : `\\frac{${first}}{${second}}`;
    case 'msqrt':
      return `\\sqrt{${parts.join('')}}`;
    case 'mroot':
      return `\\sqrt[${second}]{${first}}`;
    case 'mtable':
      return `\\begin{matrix}${parts.join(' \\\\ ')}\\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    default:
      return parts.length > 0
        ? parts.join('')
        : node.textContent.replace(/^[ \n\t]+|[ \n\t]+$|[\u2061-\u2064]/g, '');
  }
}

interface MathJaxItem {
  math?: string;
  typesetRoot?: Element;
  inputJax?: { name?: string };
}

/** MathJax 3 keeps the source only in its own list. */
function keptByMathJax(formula: Element): string | undefined {
  const { MathJax } = window as { MathJax?: { startup?: { document?: { math?: Iterable<MathJaxItem> } } } };
  for (const item of MathJax?.startup?.document?.math ?? [])
    if (item.typesetRoot === formula) return item.inputJax?.name === 'TeX' ? item.math : undefined;
  return undefined;
}

function sourceOf(formula: Element): string | undefined {
  const script = (formula.closest('[class*=_Display], .MJXc-display') ?? formula).nextElementSibling;
  return (
    formula.querySelector('annotation[encoding="application/x-tex"]')?.textContent ??
    formula.querySelector('[data-latex]')?.getAttribute('data-latex') ??
    (script?.matches('script[type^="math/tex"]') ? script.textContent : keptByMathJax(formula))
  )?.trim();
}

function fromMathMl(formula: Element): string | undefined {
  const math = mathIn(formula);
  return math ? texOf(math) : undefined;
}

/** The TeX that its author wrote, where the page still has it. */
export const formulaSource = (formula: Element) => sourceOf(formula) || fromMathMl(formula);

/** With the signs that are drawn: `α^2`, where the source has `\alpha^2`. */
export const formulaText = (formula: Element) => fromMathMl(formula) || sourceOf(formula);
