/** As much of an element as the inspector may use. It is sealed, so a write to `innerHTML` or the like throws. */
export class FakeElement {
  className = '';
  textContent = '';
  value = '';
  placeholder = '';
  open = false;
  scrollTop = 0;
  scrollHeight = 0;
  adoptedStyleSheets = [];
  children: FakeElement[] = [];
  parent: FakeElement | null = null;
  attributes = new Map<string, string>();
  properties = new Map<string, string>();
  listeners = new Map<string, (event: object) => void>();
  style = Object.freeze({ setProperty: (name: string, value: string) => this.properties.set(name, value) });

  constructor(
    readonly tag: string,
    readonly ownerDocument: FakePage,
  ) {
    Object.seal(this);
  }

  append(child: FakeElement) {
    child.parent = this;
    this.children.push(child);
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }

  attachShadow() {
    const root = new FakeElement('#shadow', this.ownerDocument);
    this.append(root);
    return root;
  }

  setAttribute(name: string, value: string) {
    this.attributes.set(name, value);
  }

  addEventListener(type: string, listener: (event: object) => void) {
    this.listeners.set(type, listener);
  }

  descendants(): FakeElement[] {
    return this.children.flatMap((child) => [child, ...child.descendants()]);
  }

  /** The first descendant with this tag or class. */
  find(name: string) {
    return this.descendants().find(({ tag, className }) => tag === name || className === name) as FakeElement;
  }
}

export class FakePage {
  body = new FakeElement('body', this);
  defaultView = {
    CSSStyleSheet: class {
      replaceSync() {}
    },
  };

  createElement(tag: string) {
    return new FakeElement(tag, this);
  }
}
