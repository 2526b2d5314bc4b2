import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

/**
 * Runs the program's bundle, and gives its exports. Compiling it takes a third of the start, and Node 20 caches none
 * of that, so the first run leaves V8's compiled form beside the bundle, where it is trusted no more than the code is.
 */
export function requireCompiled(bundle: string, purpose: string): unknown {
  // The bundle is ASCII. Read this way, it is neither decoded nor copied into the heap.
  const source = readFileSync(bundle).toString('latin1');
  // V8 compares only the length of the source. The bundle's first line holds its hash.
  const stamp = Buffer.from(source.slice(0, source.indexOf('\n')));
  const cache = `${bundle}.${purpose}-${process.version}-${process.arch}.cache`;

  const cachedData = recall(cache, stamp);
  const script = new Script(source, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once('exit', (exitCode) => {
      // A run that failed early has compiled too little to be worth keeping.
      if (exitCode === 0) keep(cache, Buffer.concat([stamp, script.createCachedData()]));
    });
  }

  const module = { exports: {} };
  script.runInThisContext()(module, createRequire(bundle), bundle);
  return module.exports;
}

function recall(cache: string, stamp: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(cache);
    return kept.subarray(0, stamp.length).equals(stamp) ? kept.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

/** V8 would run a torn cache unchecked, so it appears whole or not at all. */
function keep(cache: string, content: Buffer): void {
  const draft = `${cache}.${process.pid}`;
  try {
    writeFileSync(draft, content, { flush: true, flag: 'wx' });
    renameSync(draft, cache);
  } catch {
    // An installation that cannot be written to only starts more slowly.
    if (existsSync(draft)) rmSync(draft, { force: true });
  }
}
