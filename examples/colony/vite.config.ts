import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  server: { host: '127.0.0.1' },
  // hookwright is linked from a folder that has a React of its own, and a page must have only one.
  resolve: { dedupe: ['react'] },
  // Rapier alone is above the default limit, since its WebAssembly is inside its script.
  build: { chunkSizeWarningLimit: 5000 },
});
