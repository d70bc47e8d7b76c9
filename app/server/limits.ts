import type { json, RequestHandler } from "express";
import type { Role } from "#catalog/access/caller.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import { formatBytes } from "#catalog/model/format.ts";

export const MEGABYTE = 1024 * 1024;

export interface BodyLimits {
  /** One megabyte unless given. */
  maxBytes?: number;
  /** Anyone below this role is refused before the body is read. Give it wherever the limit is raised. */
  role?: Role;
}

function tooLarge(maxBytes: number): HeliosError {
  return new HeliosError(
    "too-large",
    `That is more than the ${formatBytes(maxBytes)} that can be sent here.`,
  );
}

/** Takes `express.json` or `express.raw`, and ignores the content type: `curl -d` calls everything a form. */
export function readBodyWith(parser: typeof json, maxBytes: number): RequestHandler {
  const read = parser({ limit: maxBytes, type: () => true });
  return (request, response, next) =>
    read(request, response, (error) => next(error?.type === "entity.too.large" ? tooLarge(maxBytes) : error));
}

/** Stops reading at the limit, also where the sender gave no length. */
export async function readForm({ body, headers }: Request, maxBytes: number): Promise<FormData> {
  if (Number(headers.get("content-length")) > maxBytes) throw tooLarge(maxBytes);
  let bytes = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge(maxBytes);
      controller.enqueue(chunk);
    },
  });
  try {
    // Cancelling would close the connection before the refusal is sent.
    return await new Response(body?.pipeThrough(meter, { preventCancel: true }), { headers }).formData();
  } catch {
    throw bytes > maxBytes ? tooLarge(maxBytes) : new HeliosError("invalid", "The form could not be read.");
  }
}
