/** Three significant digits, with thousands separators. */
export function rounded(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

function scaled(value: number, units: readonly string[]): string {
  let step = 0;
  while (step < units.length - 1 && Math.abs(value) >= 999.5 * 1000 ** step) step++;
  return `${rounded(value / 1000 ** step)} ${units[step]}`;
}

export function duration(nanoseconds: number): string {
  return scaled(nanoseconds, ['ns', 'µs', 'ms', 's']);
}

export function size(bytes: number): string {
  return scaled(bytes, ['B', 'kB', 'MB', 'GB']);
}

/** Lines up cells in columns: the first to the left, the others to the right. */
export function aligned(lines: readonly (readonly string[])[]): string {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(pad).join('   ').trimEnd()).join('\n');
}

/** Quotes what a user typed, with control characters escaped so that a terminal shows them as text. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(/\p{Cc}/gu, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Replaces the last line of a terminal, or clears it. Writes nothing to a pipe or a file. */
export function showProgress(line = ''): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
}
