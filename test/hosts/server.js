import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';

export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

const PAGE =
  '<!doctype html><title>Checks</title><link rel="icon" href="data:,"><script type="module" src="main.js"></script>';

/** Serves a page that runs `folder`'s `main.js`. A POST of JSON to `/name` gets what `calls.name` returns for it. */
export async function servePage(folder, headers, calls) {
  const server = createServer(async (request, response) => {
    const send = (status, type, body) => response.writeHead(status, { ...headers, 'Content-Type': type }).end(body);
    const path = new URL(request.url, 'http://127.0.0.1').pathname.slice(1);
    if (request.method === 'POST' && Object.hasOwn(calls, path)) {
      send(200, 'application/json', JSON.stringify(calls[path](await json(request)) ?? null));
    } else if (path === '') send(200, 'text/html', PAGE);
    else if (path.endsWith('.js') && existsSync(join(folder, path))) {
      send(200, 'text/javascript', readFileSync(join(folder, path)));
    } else send(404, 'text/plain', 'Not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
