// Runs on the host: each check in turn, with a report of what it returned or threw.
const inBrowser = 'document' in globalThis;

async function call(name, argument = null) {
  return (await fetch(name, { method: 'POST', body: JSON.stringify(argument) })).json();
}

const report = inBrowser ? (line) => call('report', line) : (line) => console.log(JSON.stringify(line));
const webWorkers = inBrowser || ('Worker' in globalThis && !process.env.NODE_WORKERS);
const { Worker } = webWorkers ? globalThis : await import('node:worker_threads');

const host = {
  /** Starts `workers/NAME.js`, as the host's own manual would. */
  worker: (name) => new Worker(new URL(`workers/${name}.js`, import.meta.url), { type: 'module' }),
  /** By process, the bytes that the host has in memory. */
  residentSizes: async () => (inBrowser ? call('residentSizes') : { own: process.memoryUsage().rss }),
};

for (const check of CHECKS) {
  try {
    const { run } = await import(new URL(`checks/${check}.js`, import.meta.url).href);
    await report({ check, outcome: await run(host) });
  } catch (error) {
    await report({ check, thrown: `${error}\n${error?.stack}` });
  }
}
if (inBrowser) await call('finish');
