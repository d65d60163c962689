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
  Return = 0x0f,
  Drop = 0x1a,
  Select = 0x1b,
  LocalGet = 0x20,
  LocalSet = 0x21,
  Load = 0x28,
  Load8 = 0x2c,
  Load8Unsigned = 0x2d,
  Load16 = 0x2e,
  Load16Unsigned = 0x2f,
  Store = 0x36,
  Const = 0x41,
  IsZero = 0x45,
  Equal = 0x46,
  Less = 0x48,
  LessUnsigned = 0x49,
  LessEqual = 0x4c,
  TrailingZeros = 0x68,
  CountBits = 0x69,
  Add = 0x6a,
  Sub = 0x6b,
  Mul = 0x6c,
  DivUnsigned = 0x6e,
  And = 0x71,
  Or = 0x72,
  Xor = 0x73,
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
  LoadSplat64 = 0x0a,
  Store = 0x0b,
  Const = 0x0c,
  Shuffle = 0x0d,
  Swizzle = 0x0e,
  Splat = 0x11,
  ExtractLane = 0x1b,
  ReplaceLane = 0x1c,
  IntEqual = 0x37,
  FloatNotEqual = 0x42,
  FloatLess = 0x43,
  DoubleLess = 0x49,
  DoubleLessEqual = 0x4b,
  And = 0x4e,
  AndNot = 0x4f,
  Or = 0x50,
  Select = 0x52,
  LoadLane = 0x56,
  StoreLane8 = 0x58,
  StoreLane16 = 0x59,
  StoreLane = 0x5a,
  LoadFirstLane = 0x5c,
  LoadTwoLanes = 0x5d,
  Demote = 0x5e,
  Promote = 0x5f,
  FloatFloor = 0x68,
  SignBits = 0xa4,
  IntAdd = 0xae,
  IntMul = 0xb5,
  IntMin = 0xb6,
  IntMax = 0xb8,
  SignBits64 = 0xc4,
  FloatAbs = 0xe0,
  FloatAdd = 0xe4,
  FloatMul = 0xe6,
  FloatLesser = 0xea,
  FloatGreater = 0xeb,
  DoubleAdd = 0xf0,
  DoubleSub = 0xf1,
  DoubleMul = 0xf2,
  FloatToInt = 0xf8,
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
/** A constant of 16 bytes. */
export const vector = ({ buffer }: Float32Array | Float64Array): Code => [
  simd(Simd.Const),
  [...new Uint8Array(buffer)],
];
/** What follows a load or store: no promise of alignment, and a constant to add to the address. */
export const offset = (bytes: number): Code => [0, unsigned(bytes)];

export const LANES: readonly number[] = [0, 1, 2, 3];
export const lane = (vector: Code, index: number): Code => [vector, simd(Simd.ExtractLane), index];

/** Four lanes out of two vectors, where those of `b` are 4 to 7. */
export function shuffle(a: Code, b: Code, lanes: readonly number[]): Code {
  return [a, b, simd(Simd.Shuffle), lanes.map((from) => LANES.map((byte) => 4 * from + byte))];
}

/** Sets bits in a word that other threads set bits in too. Its address is `address` plus `bytes`. */
export function atomicOr(address: Code, bytes: number, bits: Code): Code {
  return [address, bits, 0xfe, 0x33, 2, unsigned(bytes), Op.Drop];
}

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

const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const text = (ascii: string): Code => sized([...ascii].map((letter) => letter.charCodeAt(0)));
const section = (id: Section, items: Code[]): Code => [id, sized(list(items))];

/** A function of two i32s. Its locals are `ints` i32s, of which those are the first, and then `vectors` v128s. */
export interface Routine {
  readonly body: Code;
  readonly ints: number;
  readonly vectors: number;
}

/** @internal A module that imports the shared memory `env.memory`, and exports each routine under its index. */
export function encodeModule(routines: readonly Routine[], maximumPages: number): Uint8Array<ArrayBuffer> {
  const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
  const sharedMemory = [0x02, 0x03, 1, unsigned(maximumPages)];
  const exported = routines.map((_, index) => [text(`${index}`), 0x00, unsigned(index)]);
  const bodies = routines.map(({ body, ints, vectors }) => {
    const locals = [
      [unsigned(ints - 2), Type.Int],
      [unsigned(vectors), Type.Vector],
    ];
    return sized([list(locals), body, Op.End]);
  });
  return Uint8Array.from(
    flatten([
      header,
      section(Section.Types, [[Type.Function, list([Type.Int, Type.Int]), list([])]]),
      section(Section.Imports, [[text('env'), text('memory'), sharedMemory]]),
      section(Section.Functions, new Array(routines.length).fill(0)),
      section(Section.Exports, exported),
      section(Section.Bodies, bodies),
    ]),
  );
}
