// Characters that look like YAML's own but are not, as word processors, chats and input methods leave them.
import { code } from '../wording.js';

/** For a line, or for text that was meant to be `key: value`. */
export function typingSlip(line: string): string | undefined {
  const spacing = spacingSlip(line);
  if (spacing) return spacing;
  const fullWidth = /^[ -]*(\w+) ?：/.exec(line)?.[1];
  if (fullWidth) {
    return `The colon after ${code(fullWidth)} is a full-width \`：\`. Write ${code(`${fullWidth}: `)} with an ordinary colon and a space.`;
  }
  const dash = /^ *([–—−•]) /.exec(line)?.[1];
  if (dash) return `A list item starts with an ordinary \`-\`, not ${code(dash)}.`;
  const tightDash = /^ *-([A-Za-z]\w*):\s/.exec(line)?.[1];
  if (tightDash) return `Put a space after the dash: ${code(`- ${tightDash}:`)}.`;
  const [, key, value] = /^[ -]*([A-Za-z]\w*):(?!\/\/)(\S.*)/.exec(line) ?? [];
  if (key && !/:\s*$/.test(line)) return `Put a space after the colon: ${code(`${key}: ${value}`)}.`;
  return undefined;
}

export const TABS = 'This line is indented with a tab. YAML needs spaces.';

/** It quotes nothing of the line, so it suits one that may hold a secret. */
export function spacingSlip(line: string): string | undefined {
  if (/^[ -]*\t/.test(line)) return TABS;
  const oddSpace = /^[ -]*(?:\w+:)?([\u00a0\u2000-\u200b\u202f\u3000\ufeff])/.exec(line)?.[1];
  const point = oddSpace?.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return (
    point &&
    `This line has a special space (U+${point}), which YAML reads as text. Type ordinary spaces in its place.`
  );
}
