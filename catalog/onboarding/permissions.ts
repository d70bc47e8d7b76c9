import { currentRules, hiddenByName, type VisibleCatalog } from "#catalog/access";
import { canEdit, readProfile } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { hasRole, requireRole } from "#catalog/model/caller.ts";
import { fullName, type TableRef } from "#catalog/model/names.ts";
import type { Catalog } from "#catalog/store";
import { wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Definition, definitionById, endsOf } from "./store.ts";

/** A definition causes rows to be copied, so permission to see the source is not enough. */
function mayOnboard(catalog: VisibleCatalog, source: Asset): boolean {
  const { caller } = catalog;
  const isInTeam = catalog.settings.onboarding.teams.some((team) => caller.teams.includes(team));
  return (hasRole(caller, "viewer") && isInTeam) || canEdit(caller, readProfile(catalog, source.id));
}

export function requireOnboarder(catalog: VisibleCatalog, source: Asset): void {
  requireRole(catalog.caller, "viewer", "onboard data");
  if (mayOnboard(catalog, source)) return;
  throw new HeliosError(
    "forbidden",
    `Only stewards, the owners of ${source.name} and the onboarding teams can have its data copied.`,
  );
}

export function isMaintainer(catalog: VisibleCatalog, definition: Definition): boolean {
  const { caller } = catalog;
  const owns = (id: number) => canEdit(caller, readProfile(catalog, id));
  const isAuthor = hasRole(caller, "viewer") && caller.id === definition.createdBy;
  return isAuthor || owns(definition.destinationId) || owns(definition.sourceId);
}

/** A definition names three tables, and is hidden with any of them. */
export function maySee(catalog: VisibleCatalog, definition: Definition): boolean {
  const { destination, rawTable } = definition.content;
  const { source } = endsOf(wholeOf(catalog), definition);
  return ![source, destination, rawTable].some(hiddenByName(catalog));
}

export function resolveDefinition(catalog: VisibleCatalog, id: number): Definition {
  const definition = definitionById(catalog, id);
  if (definition && maySee(catalog, definition)) return definition;
  throw new HeliosError("not-found", "There is no such definition.");
}

export function resolveAsMaintainer(catalog: VisibleCatalog, id: number): Definition {
  requireRole(catalog.caller, "viewer", "change a definition");
  const definition = resolveDefinition(catalog, id);
  if (isMaintainer(catalog, definition)) return definition;
  throw new HeliosError(
    "forbidden",
    "Only stewards, its author and the owners of its source or destination can change a definition.",
  );
}

export function resolveForChange(catalog: VisibleCatalog, id: number): Definition {
  const definition = resolveAsMaintainer(catalog, id);
  if (definition.retirement) throw new HeliosError("conflict", "This definition is retired.");
  return definition;
}

/** Restricted data must not reach a place that more people can see. */
export function requireEquallyRestricted(catalog: Catalog, source: Asset, target: TableRef): void {
  const rules = currentRules(catalog);
  const onTarget = rules.filter((rule) => rule.covers(target));
  const isKept = ({ teams }: { teams: string[] }) =>
    onTarget.some((rule) => rule.teams.every((team) => teams.includes(team)));
  if (rules.filter((rule) => rule.covers(source)).every(isKept)) return;
  throw new HeliosError(
    "invalid",
    `${source.name} is restricted, and ${fullName(target)} is open to more people. Choose a dataset that is restricted alike.`,
  );
}
