/** Fills each Mermaid block that starts with `%% NAME` with the chart of the machine of that name. */
export function redrawCharts(page, machines) {
  return page.replace(/```mermaid\n%% (\w+)\n.*?```/gs, (_, name) => {
    const lines = ['stateDiagram-v2', ...indent(linesOf(machines[name].root))];
    return ['```mermaid', `%% ${name}`, ...lines, '```'].join('\n');
  });
}

const indent = (lines) => lines.map((line) => `  ${line}`);

const labelOf = (eventType) => eventType.replace(/^xstate\.after\.(\w+).*/, 'after $1');

function linesOf(parent) {
  const states = Object.values(parent.states);
  const compounds = states.filter(({ type }) => type === 'compound');
  // Mermaid puts a state where it is first named, so an arrow that leaves a compound state is drawn outside it.
  const arrows = [...states, ...compounds.flatMap((state) => Object.values(state.states))]
    .flatMap((state) => [...state.transitions.values()].flat())
    .filter(({ target }) => target[0].parent === parent);
  return [
    `[*] --> ${parent.initial.target[0].key}`,
    ...compounds.flatMap((state) => [`state ${state.key} {`, ...indent(linesOf(state)), '}']),
    ...arrows.map(
      ({ source, target, eventType, guard }) =>
        `${source.key} --> ${target[0].key}: ${labelOf(eventType)}${guard ? ` [${guard}]` : ''}`,
    ),
  ];
}
