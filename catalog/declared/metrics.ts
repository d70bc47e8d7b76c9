import { and, eq, or } from "drizzle-orm";
import { declaredNodes } from "#db/schema/declared.ts";
import type { Caller } from "../access/caller.ts";
import { hiddenByName } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { directoryOf } from "../curation/directory.ts";
import { shownLinks } from "../curation/glossary/links.ts";
import { nameKey } from "../curation/glossary/names.ts";
import type { StoredNode } from "../model/declared.ts";
import { graphAbove, nodesWhere } from "./nodes.ts";

/** The metrics whose name or label has this key, as answers. One that stands on hidden data is hidden too. */
export function metricsNamed(catalog: Catalog, caller: Caller, key: string) {
  const isHidden = hiddenByName(catalog, caller);
  const named = or(eq(declaredNodes.nameKey, key), eq(declaredNodes.titleKey, key));
  return nodesWhere(catalog, and(eq(declaredNodes.resourceType, "metric"), named)).flatMap((metric) => {
    const tables = graphAbove(catalog, metric).builtParentsOf(metric);
    const isShown = !tables.some(({ relation }) => relation && isHidden(relation.ref));
    return isShown ? answerOf(catalog, caller, metric, tables) : [];
  });
}

function answerOf(catalog: Catalog, caller: Caller, metric: StoredNode, tables: StoredNode[]) {
  const { name, title = name, description = "", owners, tool, project, formula = null } = metric;
  const links = [...new Set(tables.flatMap(({ assetId }) => assetId ?? []))].map((assetId) => ({
    assetId,
    column: null,
  }));
  return {
    name: title,
    synonyms: nameKey(title) === nameKey(name) ? [] : [name],
    definition: description,
    owner: owners[0] ? directoryOf(catalog).match(owners[0], "person") : null,
    links: shownLinks(catalog, caller, links),
    dashboard: null,
    metric: { key: `${metric.source} ${metric.key}`, tool, project, formula },
  };
}

export type MetricAnswer = ReturnType<typeof answerOf>;
