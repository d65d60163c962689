/** The element of index.html with this id. */
export function element<Kind extends HTMLElement>(id: string): Kind {
  const found = document.getElementById(id);
  if (found === null) throw new Error(`The page has no element with the id "${id}".`);
  return found as Kind;
}

/** Leaves the page alone if the text is already there, since most calls come once a frame. */
export function show(id: string, value: string | number): void {
  const text = typeof value === 'number' ? whole.format(value) : value;
  const target = element(id);
  if (target.textContent !== text) target.textContent = text;
}

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
