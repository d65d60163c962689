import { defineConfig } from 'vite';

// The game runs without these headers. With them the page's clock is finer, and a world can have workers.
const isolation = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  server: { host: '127.0.0.1', headers: isolation },
  // three.js alone is above the default limit of 500 kB.
  build: { chunkSizeWarningLimit: 800 },
});
