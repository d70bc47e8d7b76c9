import { HeliosError } from "#catalog/util/errors.ts";
import { isStorageError } from "#db/write.ts";

/**
 * Converts a storage error into a `HeliosError`. Do this only at the outer edge, since code that catches a
 * `HeliosError` blames one input and carries on.
 */
export function storageFailure(error: unknown): HeliosError | undefined {
  return isStorageError(error) ? new HeliosError("unavailable", error.message) : undefined;
}
