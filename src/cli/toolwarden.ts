#!/usr/bin/env node
import { join } from 'node:path';
import { requireCompiled } from './code-cache.ts';

const args = process.argv.slice(2);
// The commands that are started most often each keep the compiled form of the code that they reach.
const purpose = args.find((word) => word === 'mcp' || word === 'call') ?? 'other';
const { run } = requireCompiled(join(import.meta.dirname, '../program/run.cjs'), purpose) as typeof import('./run.ts');

run(args).then((exitCode) => {
  process.exitCode = exitCode;
});
