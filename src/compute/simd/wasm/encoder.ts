/** WebAssembly bytes, nested freely. Operands come before their opcode, so an expression is a list of its parts. */
export type Code = number | readonly Code[];

export const enum Op {
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  Else = 0x05,
  End = 0x0b,
  Branch = 0x0c,
  BranchIf = 0x0d,
  LocalGet = 0x20,
  LocalSet = 0x21,
  Load = 0x28,
  Store = 0x36,
  Const = 0x41,
  Equal = 0x46,
  LessUnsigned = 0x49,
  TrailingZeros = 0x68,
  CountBits = 0x69,
  Add = 0x6a,
  Sub = 0x6b,
  DivUnsigned = 0x6e,
  And = 0x71,
  Or = 0x72,
  ShiftLeft = 0x74,
  ShiftRight = 0x75,
  ShiftRightUnsigned = 0x76,
  Div64 = 0x7f,
  Wrap64 = 0xa7,
  Extend64 = 0xac,
}

/** The opcodes that follow the SIMD prefix, for those used by name. */
export const enum Simd {
  Load = 0x00,
  LoadSplat = 0x09,
  Store = 0x0b,
  Splat = 0x11,
  ExtractLane = 0x1b,
  ReplaceLane = 0x1c,
  IntEqual = 0x37,
  FloatNotEqual = 0x42,
  And = 0x4e,
  AndNot = 0x4f,
  Or = 0x50,
  Select = 0x52,
  StoreLane = 0x5a,
  LoadLane = 0x5c,
  SignBits = 0xa4,
  IntMin = 0xb6,
  FloatAdd = 0xe4,
}

const enum Type {
  None = 0x40,
  Function = 0x60,
  Vector = 0x7b,
  Int = 0x7f,
}

const enum Section {
  Types = 1,
  Imports = 2,
  Functions = 3,
  Exports = 7,
  Bodies = 10,
}

function unsigned(value: number): Code {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, unsigned(value >>> 7)];
}

function signed(value: number): Code {
  return value >= -0x40 && value < 0x40 ? value & 0x7f : [(value & 0x7f) | 0x80, signed(value >> 7)];
}

export const int = (value: number): Code => [Op.Const, signed(value)];
export const get = (local: number): Code => [Op.LocalGet, unsigned(local)];
export const set = (local: number, value: Code): Code => [value, Op.LocalSet, unsigned(local)];
export const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
/** What follows a load or store: no promise of alignment, and a constant to add to the address. */
export const offset = (bytes: number): Code => [0, unsigned(bytes)];

export const block = (body: Code): Code => [Op.Block, Type.None, body, Op.End];
/** Jumps out of this many of the constructs around it, of which the last must be a block. */
export const leave = (levels: number): Code => [Op.Branch, levels - 1];

export function when(condition: Code, then: Code, otherwise?: Code): Code {
  return [condition, Op.If, Type.None, then, otherwise === undefined ? [] : [Op.Else, otherwise], Op.End];
}

export function doWhile(body: Code, condition: Code): Code {
  return [Op.Loop, Type.None, body, condition, Op.BranchIf, 0, Op.End];
}

function flatten(code: Code, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (const part of code) flatten(part, bytes);
  return bytes;
}

function sized(code: Code): Code {
  const bytes = flatten(code);
  return [unsigned(bytes.length), bytes];
}

const list = (...items: Code[]): Code => [unsigned(items.length), items];
const text = (ascii: string): Code => sized([...ascii].map((letter) => letter.charCodeAt(0)));
const section = (id: Section, item: Code): Code => [id, sized(list(item))];

/**
 * A module that imports the shared memory `env.memory` and exports `run`, a function from one i32 to another. Its
 * locals are `ints` i32s, of which the argument is the first, and then `vectors` v128s.
 */
export function encodeModule(body: Code, ints: number, vectors: number, maximumPages: number): Uint8Array<ArrayBuffer> {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const sharedMemory = [0x02, 0x03, 1, unsigned(maximumPages)];
  const firstFunction = [0x00, 0];
  const locals = list([unsigned(ints - 1), Type.Int], [unsigned(vectors), Type.Vector]);
  return Uint8Array.from(
    flatten([
      header,
      section(Section.Types, [Type.Function, list(Type.Int), list(Type.Int)]),
      section(Section.Imports, [text('env'), text('memory'), sharedMemory]),
      section(Section.Functions, 0),
      section(Section.Exports, [text('run'), firstFunction]),
      section(Section.Bodies, sized([locals, body, Op.End])),
    ]),
  );
}
