import { defineConfig } from 'vite'

export default defineConfig({
  // The server may be mounted under any prefix, which it writes into <base>.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../dist/console',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      // "use client" in a library means nothing without server components.
      checks: { moduleLevelDirective: false },
      // It changes least often, so browsers keep it across releases.
      output: {
        codeSplitting: { groups: [{ name: 'react', test: /node_modules[\\/]react(-dom)?[\\/]/ }] },
      },
    },
  },
})
