// Import this first, and `react` and `react-dom` are then this folder's, whoever imports them.
import { register } from 'node:module';

const hook = `export const resolve = (name, context, next) =>
  next(name, /^react(-dom)?($|\\/)/.test(name) ? { ...context, parentURL: ${JSON.stringify(import.meta.url)} } : context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
