import { subscribe } from 'node:diagnostics_channel';

const setFlags = (flags: string) => process.getBuiltinModule('node:v8').setFlagsFromString(flags);

/**
 * undici compiles its WebAssembly parser on connecting. V8 then takes 100 ms to optimise it in the background, and a
 * process cannot exit until that is done. One call is too short to gain from it. V8 refuses a cache of compiled
 * JavaScript that was made under other flags, so they are changed late, and put back before ours is written.
 */
export function leaveParserUnoptimised(): void {
  subscribe('undici:client:beforeConnect', () => {
    setFlags('--no-wasm-dynamic-tiering --no-wasm-tier-up');
    process.off('beforeExit', restore).once('beforeExit', restore);
  });
}

const restore = () => setFlags('--wasm-dynamic-tiering --wasm-tier-up');
