import { useState } from 'preact/hooks';
import { signInAs, token } from '../api.ts';
import { Icon } from '../parts.tsx';

export function SignIn() {
  const [given, setGiven] = useState('');
  return (
    <form class="empty" onSubmit={(event) => [event.preventDefault(), signInAs(given)]}>
      <Icon name="shield" />
      <h2>Sign in to Toolwarden</h2>
      <p>
        {token() && 'That token is not an operator’s, or has been revoked. '}
        Open the link that <code>toolwarden serve</code> printed, or paste an operator token.
      </p>
      <div class="inline">
        <input
          type="password"
          aria-label="Operator token"
          placeholder="tw.operator.…"
          onInput={({ currentTarget }) => setGiven(currentTarget.value)}
        />
        <button type="submit" class="primary">
          Sign in
        </button>
      </div>
    </form>
  );
}
