import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

// Threads need these headers. Without them the page says so, and offers the other two modes.
const isolation = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

export default defineConfig({
  plugins: [react()],
  server: { host: '127.0.0.1', headers: isolation },
  worker: { format: 'es' },
  // three.js alone is above the default limit of 500 kB.
  build: { chunkSizeWarningLimit: 1600 },
});
