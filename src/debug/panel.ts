import { PANEL_STYLE } from './panel-style.js';

/** What the systems can be sorted by, with the heading of each column. */
const SORT_KEYS = { order: 'System', mean: 'Mean', peak: 'Peak' };

export type SortKey = keyof typeof SORT_KEYS;

/** Everything that the panel shows. */
interface View {
  readonly title: string;
  readonly components: readonly Line[];
  readonly systems: readonly Line[];
  readonly sortKey: SortKey;
  readonly entity: string;
  readonly values: readonly Line[];
  readonly causes: string;
}

/** Its bar is in proportion to its `size`. */
interface Line {
  readonly cells: readonly string[];
  readonly size?: number;
  readonly isIdle?: boolean;
}

interface Controls {
  /** The row at this index of `components` was clicked. */
  pick(index: number): void;
  typed(text: string): void;
  sort(key: SortKey): void;
}

function add<K extends keyof HTMLElementTagNameMap>(
  parent: Element | ShadowRoot,
  tag: K,
  className = '',
): HTMLElementTagNameMap[K] {
  const element = parent.ownerDocument.createElement(tag);
  element.className = className;
  parent.append(element);
  return element;
}

/** The only way that text gets into the page. Writing the same text again would undo the user's selection of it. */
function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function addSection(parent: Element, heading: string): HTMLElement {
  const section = add(parent, 'section');
  write(add(section, 'h2'), heading);
  return section;
}

/** Rows are reused: one replaced between a press and its release would lose the click. */
function fill(list: HTMLElement, rows: readonly Line[], pick?: Controls['pick']): void {
  while (list.children.length > rows.length) list.children[rows.length].remove();
  const largest = Math.max(Number.MIN_VALUE, ...rows.map(({ size = 0 }) => size));
  rows.forEach(({ cells, size = 0, isIdle }, index) => {
    if (index === list.children.length) {
      const made = add(list, pick ? 'button' : 'div', 'row');
      if (pick) made.addEventListener('click', () => pick(index));
      for (const _ of cells) add(made, 'span');
    }
    const row = list.children[index] as HTMLElement;
    for (const [k, cell] of cells.entries()) write(row.children[k], cell);
    row.className = isIdle ? 'row idle' : 'row';
    row.style.setProperty('--share', `${Math.round((100 * size) / largest)}%`);
  });
}

interface Panel {
  readonly host: HTMLElement;
  readonly input: HTMLInputElement;
  draw(view: View): void;
}

/** The inspector's elements, in a shadow root so that its styles and the page's stay apart. */
export function addPanel(parent: Element, controls: Controls): Panel {
  // A tag of its own, since the page's rules for a standard one, such as `aside`, would win over those of `:host`.
  const host = add(parent, 'hookwright-inspector' as 'aside', 'hookwright-inspector');
  if (parent !== parent.ownerDocument.body) host.setAttribute('data-inline', '');
  const root = host.attachShadow({ mode: 'open' });
  // `style-src 'self'` forbids a <style> element, but not a constructed sheet. It must be of the parent's window.
  const sheet = new (parent.ownerDocument.defaultView as typeof window).CSSStyleSheet();
  sheet.replaceSync(PANEL_STYLE);
  root.adoptedStyleSheets = [sheet];

  const frame = add(root, 'details');
  frame.open = true;
  const title = add(frame, 'summary');
  const columns = add(frame, 'div', 'columns');
  const [selection, lists] = [add(columns, 'div', 'selection'), add(columns, 'div', 'lists')];
  const subject = addSection(selection, 'Entity');
  const input = add(subject, 'input');
  const entity = add(subject, 'p');
  const values = add(subject, 'div', 'values');
  const causes = add(addSection(selection, 'Recent causes'), 'pre');
  const components = add(addSection(lists, 'Components'), 'div', 'components');
  const timing = addSection(lists, 'Milliseconds per frame');
  const headings = add(timing, 'div', 'headings');
  const sorters = Object.entries(SORT_KEYS).map(([key, heading]) => {
    const button = add(headings, 'button');
    write(button, heading);
    button.addEventListener('click', () => controls.sort(key as SortKey));
    return { key, button };
  });
  const systems = add(timing, 'div', 'systems');

  input.placeholder = 'Component or handle';
  input.setAttribute('aria-label', 'Component or entity handle');
  input.addEventListener('input', () => controls.typed(input.value));
  // What is typed here must not steer the game.
  input.addEventListener('keydown', (event) => {
    event.stopPropagation();
    if (event.key === 'Enter' || event.key === 'Escape') input.blur();
  });
  // The keyboard goes back to the game after Escape, and after a click anywhere but in the field.
  const release = (): void => (root.activeElement as HTMLElement | null)?.blur();
  frame.addEventListener('keydown', (event) => event.key === 'Escape' && release());
  frame.addEventListener('click', (event) => event.detail > 0 && event.target !== input && release());

  const draw = (view: View): void => {
    write(title, view.title);
    fill(components, view.components, controls.pick);
    fill(systems, view.systems);
    for (const { key, button } of sorters) button.setAttribute('aria-pressed', `${key === view.sortKey}`);
    write(entity, view.entity);
    fill(values, view.values);
    if (causes.textContent === view.causes) return;
    write(causes, view.causes);
    causes.scrollTop = causes.scrollHeight;
  };
  return { host, input, draw };
}
