/** What could move a terminal's cursor, start a new line, or reorder the text around it. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** One line that shows every character of `text` and obeys none. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** With thousands separators, the same in every locale. */
export function grouped(count: number): string {
  return count.toLocaleString('en-US');
}
