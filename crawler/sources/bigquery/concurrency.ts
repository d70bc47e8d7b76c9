/**
 * Like `flatMap`, with up to `width` items being worked on at once and results in the order they are ready.
 * Each holds at most one result until the consumer takes it, so a slow consumer slows the work.
 */
export async function* flatMapConcurrently<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  width: number,
  work: (item: Item) => AsyncIterator<Result>,
): AsyncGenerator<Result> {
  type Step =
    | { item: IteratorResult<Item> }
    | { result: IteratorResult<Result>; worker: AsyncIterator<Result> }
    | { error: unknown };

  const source = (async function* () {
    yield* items;
  })();
  const steps: Step[] = [];
  let wake = () => {};
  let busy = 0;
  let sourceState: "idle" | "asked" | "done" = "idle";

  const watch = (step: Promise<Step>) =>
    step
      .catch((error) => ({ error }))
      .then((settled) => {
        steps.push(settled);
        wake();
      });
  const advance = (worker: AsyncIterator<Result>) =>
    watch(worker.next().then((result) => ({ result, worker })));

  while (sourceState !== "done" || busy > 0) {
    if (sourceState === "idle" && busy < width) {
      sourceState = "asked";
      watch(source.next().then((item) => ({ item })));
    }
    const step = steps.shift();
    if (!step) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    } else if ("error" in step) {
      throw step.error;
    } else if ("item" in step) {
      sourceState = step.item.done ? "done" : "idle";
      if (step.item.done) continue;
      busy++;
      advance(work(step.item.value));
    } else if (step.result.done) {
      busy--;
    } else {
      yield step.result.value;
      advance(step.worker);
    }
  }
}
