import { HeliosError } from "#catalog/util/errors.ts";
import { isStorageError } from "#db/write.ts";

/**
 * The expected failure that an error of storage amounts to. It becomes one only on its way out, since code
 * that catches a `HeliosError` takes it for the fault of one input and carries on.
 */
export function storageFailure(error: unknown): HeliosError | undefined {
  return isStorageError(error) ? new HeliosError("unavailable", error.message) : undefined;
}
