import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{js,ts}'],
    setupFiles: ['test/support/seed.js', 'test/support/environment.js'],
    testTimeout: 30_000,
  },
});
