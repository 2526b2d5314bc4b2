import type { Database } from './database.ts';

const hour = 3_600_000;

/** Numbers each session's actions, so that one look-up tells whether the hour is full, however high the limit. */
export function actionBudget({ query }: Database) {
  const latest = (session: string) =>
    query<{ number: number | null }>('SELECT max(number) AS number FROM actions WHERE session = ?').get(session)
      ?.number ?? 0;

  return {
    isSpent(session: string, limit: number): boolean {
      const oldestThatCounts = latest(session) - limit + 1;
      const action = query<{ at: number }>('SELECT at FROM actions WHERE session = ? AND number = ?').get(
        session,
        oldestThatCounts,
      );
      return action !== undefined && action.at > Date.now() - hour;
    },
    /** `at` is that of the call's `started` event, which is how `verify` knows the row to be true. */
    spend: (session: string, at: number) =>
      void query('INSERT INTO actions VALUES (?, ?, ?)').run(session, latest(session) + 1, at),
  };
}
