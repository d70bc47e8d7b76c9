/** Stops waiting for work that may never end. Whoever started it must then close its connection. */
export async function withDeadline<Result>(
  work: () => Promise<Result>,
  { seconds, late, signal }: { seconds: number; late: () => Error; signal: AbortSignal },
): Promise<Result> {
  signal.throwIfAborted();
  let giveUp: (reason: unknown) => void;
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = reject;
  });
  const onAbort = () => giveUp(signal.reason);
  const timer = setTimeout(() => giveUp(late()), seconds * 1000);
  signal.addEventListener("abort", onAbort);
  try {
    return await Promise.race([work(), givenUp]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", onAbort);
  }
}
