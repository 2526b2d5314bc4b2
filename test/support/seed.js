import fc from 'fast-check';

// A fixed seed keeps the suite repeatable. Set SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
