export { type Kernel, kernel } from './kernel.js';
export type { Expr, FieldExpr, Operand, Row } from './types.js';
