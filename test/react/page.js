// Just enough of a document for react-dom to render text into, so that these tests need only Node.
class PageNode {
  childNodes = [];

  constructor(nodeType, nodeValue = null) {
    Object.assign(this, { nodeType, nodeValue, tagName: 'DIV', ownerDocument: globalThis.document });
  }

  get textContent() {
    return this.nodeValue ?? this.childNodes.map((child) => child.textContent).join('');
  }

  set textContent(text) {
    this.childNodes = text === '' ? [] : [new PageNode(3, text)];
  }

  appendChild(child) {
    this.insertBefore(child, null);
  }

  insertBefore(child, next) {
    this.removeChild(child);
    child.parentNode = this;
    this.childNodes.splice(next === null ? this.childNodes.length : this.childNodes.indexOf(next), 0, child);
  }

  removeChild(child) {
    this.childNodes = this.childNodes.filter((other) => other !== child);
  }

  addEventListener() {}
}

globalThis.document = Object.assign(new PageNode(9), { createTextNode: (text) => new PageNode(3, text) });
globalThis.window = { HTMLIFrameElement: class {} };

/** The animation frames that have been asked for. */
export const frames = new Map();
let lastFrame = 0;
globalThis.requestAnimationFrame = (run) => frames.set(++lastFrame, run) && lastFrame;
globalThis.cancelAnimationFrame = (frame) => frames.delete(frame);

export function runFrame() {
  const due = [...frames.values()];
  frames.clear();
  for (const run of due) run();
}

export const container = () => new PageNode(1);
