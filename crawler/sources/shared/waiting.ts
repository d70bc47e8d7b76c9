// For work that cannot itself be cancelled. Whoever started it must then close its connection.

/** Rejects with the signal's reason. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    signal.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

export async function withDeadline<Result>(
  work: () => Promise<Result>,
  { seconds, late, signal }: { seconds: number; late: () => Error; signal: AbortSignal },
): Promise<Result> {
  signal.throwIfAborted();
  const running = untilAborted(work(), signal);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(late()), seconds * 1000);
  return await untilAborted(running, deadline.signal).finally(() => clearTimeout(timer));
}
