// Digits of other scripts, and raised or lowered ones.

const RAISED = '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻';
const LOWERED = '₀₁₂₃₄₅₆₇₈₉₊₋₋';
const PLAIN = '0123456789+-−';

/** Unicode's normal forms make plain digits of these, so that 10² would be 102. */
export const SMALL_DIGIT = '[⁰¹²³⁴-⁹₀-₉]';

export function toSmallDigits(digits: string, way: 'raised' | 'lowered'): string {
  return digits.replace(/[\d+−-]/g, (sign) =>
    (way === 'raised' ? RAISED : LOWERED).charAt(PLAIN.indexOf(sign)),
  );
}

let values: Map<string, string> | undefined;

function digitValues(): Map<string, string> {
  return new Map(
    Intl.supportedValuesOf('numberingSystem').flatMap((numberingSystem) => {
      const { format } = new Intl.NumberFormat('en', { numberingSystem });
      return Array.from({ length: 10 }, (_, digit) => [format(digit), String(digit)] as const);
    }),
  );
}

/** `٢٠٢٥` and `๒๐๒๕` become `2025`. */
export function toLatinDigits(text: string): string {
  return text.replace(/[^\P{Nd}0-9]/gu, (digit) => {
    values ??= digitValues();
    return values.get(digit) ?? digit;
  });
}
