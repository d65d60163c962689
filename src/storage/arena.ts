import { throwBadArgument, throwMemoryUnavailable, throwOutOfMemory } from '../errors.js';

export type MemoryMode = 'wasm' | 'shared' | 'plain';

export interface ViewType<View> {
  new (buffer: ArrayBufferLike, offset: number, length: number): View;
  readonly BYTES_PER_ELEMENT: number;
}

const WASM_PAGE = 65_536;
/** Arrays that start a multiple of 4 kB apart evict each other from the cache, so each starts this much later. */
const STAGGER = 320;

/**
 * Gives out zeroed arrays of fixed length that stay valid for the life of the world, and cost memory only where they
 * are touched. Each is 64-byte aligned in its buffer and padded to a multiple of 128 bytes, so that a kernel may work
 * on 32 slots at a time.
 */
export class Arena {
  readonly mode: MemoryMode;
  /** The `memory` of the 'wasm' mode. Once it is full, arrays get shared buffers of their own. */
  readonly wasm: WebAssembly.Memory | null = null;
  /** Each growth of `wasm` gives another object for the same bytes. */
  readonly wasmBuffers = new WeakSet<ArrayBufferLike>();
  /** 2 kB per slot and 16 MB more, up to 2 GB: some hosts refuse a large maximum. */
  readonly maximumPages: number;
  private readonly Buffer: new (
    bytes: number,
  ) => ArrayBufferLike;
  private top = 0;

  constructor(capacity: number, wanted: MemoryMode | undefined) {
    if (![undefined, 'wasm', 'shared', 'plain'].includes(wanted)) {
      throwBadArgument('`memory`', "'wasm', 'shared' or 'plain'", wanted);
    }
    this.maximumPages = Math.min(32_767, 256 + (capacity >> 5));
    if ((wanted ?? 'wasm') === 'wasm') {
      try {
        this.wasm = new WebAssembly.Memory({ initial: 1, maximum: this.maximumPages, shared: true });
      } catch {
        // The host has no WebAssembly, or no address space left for it.
      }
    }
    // A page that is not isolated hides the global, but still has the constructor.
    const Shared = (this.wasm?.buffer.constructor as SharedArrayBufferConstructor) ?? globalThis.SharedArrayBuffer;
    this.mode = this.wasm ? 'wasm' : Shared && wanted !== 'plain' ? 'shared' : 'plain';
    if (wanted && wanted !== this.mode) throwMemoryUnavailable(wanted);
    this.Buffer = this.mode === 'plain' ? ArrayBuffer : Shared;
  }

  allocate<View>(Type: ViewType<View>, length: number): View {
    const bytes = Math.ceil((length * Type.BYTES_PER_ELEMENT) / 128) * 128;
    const start = this.top;
    const inWasm = this.reach(start + bytes);
    const offset = inWasm ? start : bytes < 4096 ? 0 : start % 4096;
    let view: View;
    try {
      view = new Type(inWasm ?? new this.Buffer(offset + bytes), offset, length);
    } catch {
      throwOutOfMemory(bytes);
    }
    const used = inWasm ? bytes : 0;
    this.top += bytes < 4096 ? used : Math.ceil(used / 4096) * 4096 + STAGGER;
    return view;
  }

  /** The wasm buffer, grown to `end` bytes, or null if it cannot be. */
  private reach(end: number): ArrayBufferLike | null {
    const { wasm } = this;
    if (wasm === null || end > this.maximumPages * WASM_PAGE) return null;
    try {
      if (end > wasm.buffer.byteLength) wasm.grow(Math.ceil((end - wasm.buffer.byteLength) / WASM_PAGE));
    } catch {
      return null;
    }
    const { buffer } = wasm;
    this.wasmBuffers.add(buffer);
    return buffer;
  }
}
