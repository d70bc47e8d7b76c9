import { InvalidArgumentError } from "commander";

export const DEFAULT_CONFIG = "helios.yaml";

/** Every command takes these; read them with `command.optsWithGlobals()`. */
export interface GlobalOptions {
  config?: string;
  data: string;
  adopt?: boolean;
  json?: boolean;
}

export const EXIT = { failed: 1, usage: 2, partial: 3 } as const;

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}
