// What passes between the portal and its worker threads.
import { Duplex } from "node:stream";
import type { MessagePort } from "node:worker_threads";
import type { LongTask } from "#catalog/background";
import type { WatchedSource } from "#catalog/health";
import type { Caller } from "#catalog/model/caller.ts";
import type { ScheduledSource } from "#catalog/sources";

/** One request, whose caller the portal has identified. The request itself follows as HTTP over `port`. */
export interface Job {
  port: MessagePort;
  caller: Caller;
  isPreview: boolean;
  nonce: string;
  sources: ScheduledSource[];
  /** Shared memory, since a busy thread takes no message. Its one cell is set when the caller has left. */
  abandoned: Int32Array;
}

export type ToWorker = Job | { task: LongTask; sources: WatchedSource[] } | "stop";

export type FromWorker =
  { done: LongTask; failure?: string } | { level: string; details: object; message: string };

/** One end of a connection between threads. A chunk is acknowledged once it is wanted, so no side runs ahead. */
export function connectionOver(port: MessagePort): Duplex {
  let onAcknowledged: (() => void) | undefined;
  let owesAcknowledgement = false;
  let isClosed = false;
  function acknowledged() {
    const done = onAcknowledged;
    onAcknowledged = undefined;
    done?.();
  }
  const connection = new Duplex({
    write(chunk: Buffer, _, done) {
      if (isClosed) return done();
      onAcknowledged = done;
      // A copy, or the whole pool that a small buffer lies in would be sent.
      const bytes = new Uint8Array(chunk);
      port.postMessage(bytes, [bytes.buffer]);
    },
    read() {
      if (owesAcknowledgement) port.postMessage(null);
      owesAcknowledgement = false;
    },
    final(done) {
      port.close();
      done();
    },
    destroy(error, done) {
      port.close();
      done(error);
    },
  });
  port.on("message", (bytes: Uint8Array | null) => {
    if (!bytes) return acknowledged();
    owesAcknowledgement = true;
    connection.push(Buffer.from(bytes.buffer));
  });
  port.on("close", () => {
    isClosed = true;
    // A write that is left waiting would keep this end, and its whole request, for good.
    acknowledged();
    connection.push(null);
  });
  return connection;
}
