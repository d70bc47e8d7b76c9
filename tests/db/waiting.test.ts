import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "#db/open.ts";
import { stepTimer, write } from "#db/write.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

test("a step ends as soon as another connection's write waits, and not after that write", async () => {
  const folder = scratchFolder();
  const [batches, editor] = [await openDatabase(folder), await openDatabase(folder)];
  onTestFinished(() => {
    for (const db of [batches, editor]) db.$client.close();
  });
  function mayGoOn() {
    const hasTime = stepTimer(batches, Number.POSITIVE_INFINITY);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    return hasTime();
  }

  batches.$client.exec("begin immediate");
  expect(mayGoOn()).toBe(true);
  const edit = write(editor, () => "saved");
  await nextTurn();
  expect(mayGoOn()).toBe(false);
  batches.$client.exec("commit");
  expect(await edit).toBe("saved");
  expect(mayGoOn()).toBe(true);
});
