import { useEffect, useRef, useState } from 'preact/hooks';
import type { Answer, ApprovalRequest } from '../../contract/approval.ts';
import { visible } from '../../contract/visible.ts';
import { api } from '../api.ts';
import { linkTo, useKeys } from '../navigation.ts';
import { Back, Code, Diff, Facts, Pill, Section, span, Trouble, toolName } from '../parts.tsx';

/** `always` puts the grants into words. */
export type Waiting = ApprovalRequest & { always: string };

/** A request can take the place of another under a finger that is already on its way. */
const unarmedMs = 300;

export function RequestPane({
  request,
  now,
  onAnswered,
}: {
  request: Waiting;
  now: number;
  onAnswered(verb: string): void;
}) {
  const { id, tool, session, workspace, details, diff, because, effects, always, expiresAt } = request;
  const [isArmed, setArmed] = useState(false);
  const [error, setError] = useState<Error>();
  const reason = useRef<HTMLInputElement>(null);
  useEffect(() => void setTimeout(setArmed, unarmedMs, true), []);

  const reasons = because.flatMap(({ reason }) => (reason ? visible(reason) : []));
  const wish = details
    .split('\n')
    .filter((line) => !reasons.includes(line))
    .join('\n');

  function answer(given: Answer): void {
    if (!isArmed) return;
    setArmed(false);
    const verb = given.decision === 'approve' ? 'Approved' : 'Denied';
    api(`/api/approvals/${id}`, 'POST', given).then(
      () => onAnswered(verb),
      (failure) => [setError(failure), setArmed(true)],
    );
  }
  const approve = () => answer({ decision: 'approve' });
  const approveAlways = () => answer({ decision: 'approve', always: true });
  useKeys({ a: approve, w: always !== '' && approveAlways, d: () => reason.current?.focus() });

  return (
    <article class="pane">
      <header>
        <Back href={linkTo({ view: 'inbox' })} />
        <h2>{toolName(tool)}</h2>
        <Pill kind={request.class} />
        <span class="aside">Expires in {span(Date.parse(expiresAt) - now)}</span>
      </header>
      <div class="body">
        <Section title="It wants to">
          <Code text={wish} />
        </Section>
        {diff && (
          <Section title="Changes">
            <Diff diff={diff} />
          </Section>
        )}
        <Section title="Why it asks">
          {because.map(({ rule, reason = '' }) => (
            <p key={rule}>
              {visible(reason)} <code class="note">{rule}</code>
            </p>
          ))}
        </Section>
        <Facts
          facts={{
            Effects: [...new Set(effects.map(({ kind }) => kind))].join(', '),
            Session: <a href={linkTo({ view: 'traces', query: { session } })}>{visible(session)}</a>,
            Workspace: visible(workspace),
          }}
        />
      </div>
      <footer>
        <Trouble error={error} />
        {always && (
          <p class="note">
            <b>Always</b> also allows, for this session: {always}
          </p>
        )}
        <div class="inline">
          <button type="button" class="primary" disabled={!isArmed} onClick={approve}>
            Approve <kbd>A</kbd>
          </button>
          {always && (
            <button type="button" disabled={!isArmed} onClick={approveAlways}>
              Always <kbd>W</kbd>
            </button>
          )}
          <form
            class="inline"
            onSubmit={(event) => [event.preventDefault(), answer({ decision: 'deny', reason: reason.current?.value })]}
          >
            <input
              ref={reason}
              aria-label="Reason"
              placeholder="Why not? The agent is told"
              onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
            />
            <button type="submit" class="danger" disabled={!isArmed}>
              Deny <kbd>D</kbd>
            </button>
          </form>
        </div>
      </footer>
    </article>
  );
}
