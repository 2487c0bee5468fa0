function make(tag: string, children: (Node | string)[], properties: object = {}): HTMLElement {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A badge has a hidden dash in it, and gets its address only once the answer has ended. */
function badge(number: string, url?: string): HTMLElement {
  const parts = [
    make('span', ['-'], { style: 'opacity: 0' }),
    make('span', [number], { style: 'position: absolute' }),
  ];
  return make('a', [make('span', parts, { className: 'ds-markdown-cite' })], url ? { href: url } : {});
}

function table(block: string): HTMLElement {
  const [header = '', , ...body] = block.split('\n');
  const row = (line: string, tag: string) =>
    make(
      'tr',
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => make(tag, [cell.trim()])),
    );
  return make('table', [row(header, 'th'), ...body.map((line) => row(line, 'td'))]);
}

/** Draws the little Markdown that the look-alike's answers use. */
export function drawAnswer(text: string, urls: string[]): HTMLElement[] {
  return text.split('\n\n').map((block) => {
    if (block.startsWith('|')) return table(block);
    if (block.startsWith('### ')) return make('h3', [block.slice(4)]);
    const parts = block.split(/\[citation:(\d+)\]/);
    return make(
      'p',
      parts.map((part, index) => (index % 2 ? badge(part, urls[Number(part) - 1]) : part)),
    );
  });
}
