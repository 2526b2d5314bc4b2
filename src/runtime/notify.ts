/** Calls a host's listener. Its fault, thrown or rejected, is not the call's, and must not end the process. */
export async function notify<T>(listener: ((news: T) => unknown) | undefined, news: T): Promise<void> {
  try {
    await listener?.(news);
  } catch {}
}
