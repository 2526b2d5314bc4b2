import type { Preview } from '../../contract/approval.ts';
import type { Plan } from './intent.ts';
import type { Phase } from './phase.ts';
import { Run } from './run.ts';

/** Runs the tool without writing, for its diff. A call that is bound to fail fails here, and nobody is asked. */
export async function rehearse(phase: Phase, plan: Plan): Promise<Preview | undefined> {
  if (!plan.tool.rehearsable || phase.over) return undefined;
  const { services, session, intent } = phase.call;
  const run = new Run(phase.call, plan);
  phase.atEnd(() => run.abandon());
  const { files, preview } = services.means.rehearse(run);
  try {
    await run.perform({ files });
  } catch (error) {
    // The failure could tell what a file holds that nobody has yet agreed to let the caller read.
    const { guards } = session.policy.compiled.fence;
    const readsGuarded = plan.effects.some(
      (effect) => effect.kind === 'files.read' && (guards(effect.path) || guards(effect.via ?? effect.path)),
    );
    if (readsGuarded) return undefined;
    throw error;
  }
  const { diff, basis } = await preview();
  return { diff: intent.mask.request(diff), basis };
}
