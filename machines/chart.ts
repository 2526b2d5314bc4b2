import type { AnyStateMachine, AnyStateNode } from 'xstate';

export interface Chart {
  /** A compound state comes before its own states, the first of which is its initial one. */
  states: { name: string; parent?: string; final: boolean }[];
  transitions: { from: string; to: string; event: string; guard?: string }[];
}

/** A machine's definition as plain data, for drawing. */
export function chartOf({ root }: AnyStateMachine): Chart {
  const within = (parent: AnyStateNode): AnyStateNode[] =>
    Object.values(parent.states).flatMap((state) => [state, ...within(state)]);
  const states = within(root);
  return {
    states: states.map(({ key, parent, type }) => ({
      name: key,
      parent: parent === root ? undefined : parent?.key,
      final: type === 'final',
    })),
    transitions: states
      .flatMap((state) => [...state.transitions.values()].flat())
      .map(({ source, target, eventType, guard }) => ({
        from: source.key,
        to: target?.[0]?.key ?? source.key,
        event: eventType.replace(/^xstate\.after\.(\w+).*/, 'after $1'),
        guard: typeof guard === 'string' ? guard : undefined,
      })),
  };
}
