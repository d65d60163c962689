import { throwBadArgument, throwMemoryUnavailable, throwOutOfMemory } from '../errors.js';

export type MemoryMode = 'wasm' | 'shared' | 'plain';

export interface ViewType<View> {
  new (buffer: ArrayBufferLike, offset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

const enum Bytes {
  WasmPage = 65_536,
  /** Arrays that start a multiple of 4 kB apart evict each other from the cache, so each starts this much later. */
  Stagger = 320,
  /** From this size up, glibc maps fresh pages. A smaller buffer it may clear by writing to all of it. */
  Slab = 1 << 25,
  /** A smaller array is not worth starting a slab for. */
  Large = 1 << 17,
}

/** Shared bytes, of any world, that no ballast stands for yet. */
let unweighed = 0;
/** When to ask for wasm memory again. An engine collects all of its garbage before it refuses, which can take seconds. */
let retryAt = 0;

/**
 * Wasm memory is best had whole: JavaScriptCore writes zeros to what `grow` adds, and in V8 a `grow` keeps the memories
 * of dropped worlds through a collection in progress. But Windows counts untouched pages against its commit limit, so
 * there it grows, except on JavaScriptCore, whose errors have a `line`. So it does on Deno, which would collect for each.
 */
function startsSmall(): boolean {
  const { navigator, process } = globalThis as Partial<Record<'navigator' | 'process', { platform?: string }>>;
  return 'Deno' in globalThis || (/^win/i.test(`${(navigator ?? process)?.platform}`) && !('line' in Error()));
}

/**
 * Gives out zeroed arrays of fixed length that stay valid for the life of the world, and cost memory only where they
 * are touched. Each is 64-byte aligned in its buffer and padded to a multiple of 128 bytes, so that a kernel may work
 * on 32 slots at a time.
 */
export class Arena {
  readonly mode: MemoryMode;
  /** @internal The `memory` of the 'wasm' mode. Once it is full, arrays go in shared buffers. */
  readonly wasm: WebAssembly.Memory | null = null;
  /** Each growth of `wasm` gives another object for the same bytes. */
  readonly wasmBuffers = new WeakSet<ArrayBufferLike>();
  /** 2 kB per slot and 16 MB more, up to 2 GB. Less if the host refuses that much, as iOS does. */
  readonly maximumPages: number;
  private readonly Buffer: new (
    bytes: number,
  ) => ArrayBufferLike;
  /** A collector does not count shared memory, so dropped worlds would pile up. It counts these, which nothing touches. */
  private readonly ballast: ArrayBuffer[] = [];
  private top = 0;
  /** The buffer that arrays outside `wasm` are being cut from. */
  private slab: ArrayBufferLike | undefined;
  private slabTop = 0;

  constructor(capacity: number, wanted: MemoryMode | undefined) {
    if (![undefined, 'wasm', 'shared', 'plain'].includes(wanted)) {
      throwBadArgument('`memory`', "'wasm', 'shared' or 'plain'", wanted);
    }
    const start = Date.now();
    let maximum = Math.min(32_767, 256 + (capacity >> 5));
    while (!this.wasm && (wanted ? wanted === 'wasm' : start >= retryAt)) {
      try {
        this.wasm = new WebAssembly.Memory({ initial: startsSmall() ? 1 : maximum, maximum, shared: true });
        // A memory can outlast its world until a full collection, which only ballast that lasts as long brings about.
        (this.wasm as { ballast?: unknown }).ballast = this.ballast;
      } catch {
        // The host has no WebAssembly, or no address space left, or gives less: ask down to a default world's size.
        if (maximum <= 4352) {
          retryAt = start + 1000 + 30 * (Date.now() - start);
          break;
        }
        maximum >>= 1;
      }
    }
    this.maximumPages = maximum;
    // A page that is not isolated hides the global, but still has the constructor.
    const Shared = (this.wasm?.buffer.constructor as SharedArrayBufferConstructor) ?? globalThis.SharedArrayBuffer;
    this.mode = this.wasm ? 'wasm' : Shared && wanted !== 'plain' ? 'shared' : 'plain';
    if (wanted && wanted !== this.mode) throwMemoryUnavailable(wanted);
    this.Buffer = this.mode === 'plain' ? ArrayBuffer : Shared;
  }

  /** If the host refuses, it throws OUT_OF_MEMORY, and a smaller or a later request can still be met. */
  allocate<View>(Type: ViewType<View>, length: number): View {
    const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / 128) * 128;
    const span = bytes < 4096 ? bytes : Math.ceil(bytes / 4096) * 4096 + Bytes.Stagger;
    const inWasm = this.reach(this.top + bytes);
    let view: View;
    try {
      view = new Type(inWasm ?? this.slabFor(bytes), inWasm ? this.top : this.slabTop, length);
    } catch {
      throwOutOfMemory(bytes);
    }
    if (inWasm) this.top += span;
    else this.slabTop += span;
    if (this.mode !== 'plain') this.weigh(bytes);
    return view;
  }

  /** The wasm buffer, grown to `end` bytes, or null if it cannot be. */
  private reach(end: number): ArrayBufferLike | null {
    const { wasm } = this;
    if (wasm === null || end > this.maximumPages * Bytes.WasmPage) return null;
    try {
      if (end > wasm.buffer.byteLength) wasm.grow(Math.ceil((end - wasm.buffer.byteLength) / Bytes.WasmPage));
    } catch {
      return null;
    }
    const { buffer } = wasm;
    this.wasmBuffers.add(buffer);
    return buffer;
  }

  /** A buffer with room for `bytes` at `slabTop`. */
  private slabFor(bytes: number): ArrayBufferLike {
    if (!this.slab || this.slabTop + bytes > this.slab.byteLength) {
      const offset = bytes < 4096 ? 0 : this.slabTop % 4096;
      try {
        this.slab = new this.Buffer(Math.max(offset + bytes, bytes < Bytes.Large ? 0 : Bytes.Slab));
      } catch {
        this.slab = new this.Buffer(offset + bytes);
      }
      this.slabTop = offset;
    }
    return this.slab;
  }

  private weigh(bytes: number): void {
    unweighed += bytes;
    // Each piece sets off a collection, so they double: a world that grows is then collected only a few times.
    if (unweighed < Bytes.Slab * 2 ** this.ballast.length) return;
    try {
      this.ballast.push(new ArrayBuffer(unweighed));
    } catch {
      // The world works without it.
    }
    unweighed = 0;
  }
}
