import { coreOfQuery } from '../../../internal/core.js';
import { type Entities, type LiveQuery, type Selection, type SlotList, wordsFor } from '../../../internal/data.js';
import type { Backend, Cells, Program } from '../program.js';
import type { Uniforms } from '../uniforms.js';
import { emitModule } from './emitter.js';
import { type Addresses, type Workspace, workspaces } from './workspace.js';

/** Takes the number of summary words to visit, and gives the number of bytes that it wrote to `flags`. */
type Compiled = (groups: number) => number;

class WasmBackend implements Backend {
  readonly name = 'simd';

  constructor(
    private readonly compiled: Compiled,
    private readonly entities: Entities,
    private readonly workspace: Workspace,
    private readonly uniforms: Uniforms,
    private readonly cells: Cells,
    private readonly copiesSelection: boolean,
  ) {}

  run(selection: Selection, flagged: SlotList): void {
    const { compiled } = this;
    const groups = wordsFor(this.entities.topWord);
    if (this.copiesSelection) this.copy(selection, groups);
    this.uniforms.copyTo(this.cells);
    const flagBytes = compiled(groups);
    if (flagBytes !== 0) this.listFlags(flagBytes >> 2, flagged);
  }

  /** The summary, and the words that it names: no others are read. */
  private copy(selection: Selection, groups: number): void {
    const { summary, words } = this.workspace;
    for (let group = 0; group < groups; group++) summary[group] = selection.summary[group];
    const end = this.entities.topWord;
    for (let word = selection.nextWord(0, end); word >= 0; word = selection.nextWord(word + 1, end)) {
      words[word] = selection.words[word];
    }
  }

  private listFlags(length: number, flagged: SlotList): void {
    const { flags } = this.workspace;
    const { slots } = flagged;
    let { count } = flagged;
    for (let i = 0; i < length; i += 2) {
      for (let bits = flags[i + 1]; bits !== 0; bits &= bits - 1)
        slots[count++] = (flags[i] << 5) | (31 - Math.clz32(bits & -bits));
    }
    flagged.count = count;
  }
}

function instantiate(bytes: Uint8Array<ArrayBuffer>, memory: WebAssembly.Memory): Compiled | null {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports.run as Compiled;
  } catch {
    // A content security policy, a limit on what may be compiled synchronously, or an engine with no SIMD.
    return null;
  }
}

/** Null if something that the program needs is outside wasm memory, or if the host will not compile it. */
export function wasmBackend(query: LiveQuery, program: Program, uniforms: Uniforms): Backend | null {
  const { arena, entities } = query.storage;
  const inWasm = (array: Int32Array): boolean => arena.wasmBuffers.has(array.buffer);
  if (arena.wasm === null || !program.columns.every(inWasm)) return null;
  const workspace = workspaces.of(coreOfQuery(query));
  const { laneMasks, laneLimits, flags } = workspace;
  const cells = workspace.cellsFor(uniforms.nodes.length);
  // A query that has its selection in the arena gives the same one at every read.
  const selection = query.peek();
  const inPlace = inWasm(selection.summary) && inWasm(selection.words);
  const { summary, words } = inPlace ? selection : workspace;
  const arrays = Object.entries({ laneMasks, laneLimits, summary, words, flags, uniforms: cells.i32 });
  if (!arrays.every(([, array]) => inWasm(array))) return null;
  const addresses = Object.fromEntries(arrays.map(([name, array]) => [name, array.byteOffset])) as Addresses;
  const compiled = instantiate(emitModule(program, uniforms.nodes, addresses, arena.maximumPages), arena.wasm);
  return compiled && new WasmBackend(compiled, entities, workspace, uniforms, cells, !inPlace);
}
