// One saved game. The Cache API keeps bytes as they are, and has room for many. A page on plain http has no Cache API,
// so there they go into localStorage, a character for each. In both, a write that fails leaves the old save.
const NAME = 'bullet-hell';

export async function readSave(): Promise<Uint8Array | undefined> {
  if (globalThis.caches) {
    const response = await (await caches.open(NAME)).match('save');
    return response && new Uint8Array(await response.arrayBuffer());
  }
  const text = localStorage.getItem(NAME);
  return text === null ? undefined : Uint8Array.from(text, (character) => character.charCodeAt(0));
}

export async function writeSave(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  if (globalThis.caches) await (await caches.open(NAME)).put('save', new Response(bytes));
  else localStorage.setItem(NAME, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
