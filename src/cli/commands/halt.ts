import { type Action, exitCodes } from '../invocation.ts';
import { withOperator } from '../with-operator.ts';

export const halt: Action = async ({ flags, out }) => {
  await withOperator(flags, (operator) => operator.halt());
  out.result({ halted: true }, (paint) => [
    `${paint('red', 'Halted.')} Running calls are cancelled, and new ones denied, until "toolwarden resume".`,
  ]);
  return exitCodes.done;
};

export const resume: Action = async ({ flags, out }) => {
  await withOperator(flags, (operator) => operator.resume());
  out.result({ halted: false }, (paint) => [`${paint('green', 'Resumed.')} Calls may run.`]);
  return exitCodes.done;
};
