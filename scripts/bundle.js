import { existsSync } from 'node:fs';
import { build } from 'esbuild';

const common = { bundle: true, format: 'esm', platform: 'node', target: 'node20', logLevel: 'warning' };

// The library shares its dependencies with its host. The CLI and the workers inline theirs, because they start
// afresh each time and one file loads far sooner than hundreds. These cannot be inlined: they find files of their own.
const inlined = {
  ...common,
  external: ['better-sqlite3', 'piscina', '@vscode/ripgrep', 'gpt-tokenizer'],
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};

await Promise.all([
  existsSync('src/index.ts') &&
    build({ ...common, entryPoints: ['src/index.ts'], outdir: 'dist/lib', splitting: true, packages: 'external' }),
  existsSync('sandbox/workers/tasks') &&
    build({ ...inlined, entryPoints: ['sandbox/workers/tasks/*.ts'], outdir: 'dist/workers' }),
]);
