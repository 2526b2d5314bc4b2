import { createRequire } from 'node:module';

/** The built file of a worker's task or script. */
export const bundled = (name: string): string => createRequire(import.meta.url).resolve(`#workers/${name}`);
