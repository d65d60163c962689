export { kernelArray } from './arrays.js';
export { type Kernel, kernel } from './kernel.js';
export { argMin, count, max, min, sum } from './totals.js';
export type {
  Expr,
  FieldExpr,
  KernelArray,
  KernelView,
  Neighbour,
  NumberType,
  Operand,
  Other,
  Row,
  Total,
} from './types.js';
