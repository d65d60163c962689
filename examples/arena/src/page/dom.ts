export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Names come from other players, so text is only ever set as text. */
export function textElement(tag: string, text: string, color: string = ''): HTMLElement {
  const element = document.createElement(tag);
  element.textContent = text;
  element.style.color = color;
  return element;
}

/** A live region speaks whenever it is written, even with the same words. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}
