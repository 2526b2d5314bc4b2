/** Fills each Mermaid block that starts with `%% NAME` with the chart of the machine of that name. */
export function redrawCharts(page, { chartOf, ...machines }) {
  return page.replace(/```mermaid\n%% (\w+)\n.*?```/gs, (_, name) => {
    const lines = ['stateDiagram-v2', ...indent(linesOf(chartOf(machines[name])))];
    return ['```mermaid', `%% ${name}`, ...lines, '```'].join('\n');
  });
}

const indent = (lines) => lines.map((line) => `  ${line}`);

function linesOf(chart, parent) {
  const within = (name) => chart.states.filter((state) => state.parent === name).map((state) => state.name);
  const states = within(parent);
  const compounds = states.filter((name) => within(name).length > 0);
  // Mermaid puts a state where it is first named, so an arrow that leaves a compound state is drawn outside it.
  const arrows = chart.transitions.filter(({ to }) => states.includes(to));
  return [
    `[*] --> ${states[0]}`,
    ...compounds.flatMap((name) => [`state ${name} {`, ...indent(linesOf(chart, name)), '}']),
    ...arrows.map(({ from, to, event, guard }) => `${from} --> ${to}: ${event}${guard ? ` [${guard}]` : ''}`),
  ];
}
