import type { VisibleCatalog } from "#catalog/access";
import { describeUnknown, unknownOwners } from "#catalog/inventory";
import { HeliosError } from "#catalog/util/errors.ts";

/** The people and teams that a call names. `owners` may be either. */
export type TypedNames = Partial<Record<"owners" | "teams" | "people", (string | null | undefined)[] | null>>;

export const PREFER =
  "`handling=strict` refuses every name that fits no person or team, and `handling=lenient` none. Otherwise only a likely typo is refused";

/**
 * Refuses names that fit nobody until they are confirmed, by `Prefer: handling=lenient` (RFC 7240). Pages ask about
 * each. A program has nobody to ask, so it is stopped only for a likely typo, and gets a warning of the others.
 */
export function confirmNames(catalog: VisibleCatalog, names: TypedNames, prefer = ""): string | undefined {
  const handling = /\bhandling="?(strict|lenient)/i.exec(prefer)?.[1]?.toLowerCase();
  if (handling === "lenient" || catalog.caller.role === "guest") return undefined;
  const filled = (typed: TypedNames["owners"]) => typed?.flatMap((name) => name?.trim() || []) ?? [];
  const unknown = [
    ...unknownOwners(catalog, filled(names.owners)),
    ...unknownOwners(catalog, filled(names.teams), "team"),
    ...unknownOwners(catalog, filled(names.people), "person"),
  ];
  if (unknown.length === 0) return undefined;
  const message = unknown.map(describeUnknown).join(" ");
  if (handling === "strict") throw new HeliosError("unconfirmed", message);
  if (!unknown.some(({ isLikelyTypo }) => isLikelyTypo)) return message;
  throw new HeliosError(
    "unconfirmed",
    `${message} If it is right, send the header "Prefer: handling=lenient".`,
  );
}
