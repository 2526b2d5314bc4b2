import type { Operator } from '../runtime/api.ts';
import { createOperator } from '../runtime/create-operator.ts';
import type { Flags } from './invocation.ts';

/** Needs no workspace and no config, so a person can answer or halt from anywhere, even while the config is broken. */
export async function withOperator<T>({ home }: Flags, use: (operator: Operator) => Promise<T>): Promise<T> {
  const operator = await createOperator({ home });
  try {
    return await use(operator);
  } finally {
    await operator.close();
  }
}
