import type { Message } from "#catalog/notifications";

/** Why an attempt failed, in words that hold no secret, since stewards read them. */
export interface Failure {
  problem: string;
  /** Trying again cannot help. */
  isFinal?: boolean;
  /** There was no way to try. */
  isUnreachable?: boolean;
  /** How long the receiver asked to be left alone. */
  waitMs?: number;
}

export interface Parcel {
  /** The same for every attempt, so that a receiver can drop a repeat. */
  id: string;
  /** A mailbox. A channel knows its own address. */
  address: string;
  message: Message;
}

export interface Transport {
  send(parcel: Parcel): Promise<Failure | undefined>;
  /** The least time between two messages. */
  pauseMs: number;
  close?(): void;
}

export const TIMEOUT_MS = 15_000;
