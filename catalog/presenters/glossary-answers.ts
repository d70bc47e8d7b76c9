import { and, eq, or } from "drizzle-orm";
import { hiddenByName, type VisibleCatalog } from "#catalog/access";
import { readTerm, shownLinks, type Term } from "#catalog/glossary";
import { directoryOf } from "#catalog/inventory";
import type { StoredNode } from "#catalog/model/declared.ts";
import { isFilter, parseSearchQuery } from "#catalog/model/search-syntax.ts";
import { namedBy, nameKey, phrasesIn } from "#catalog/model/terms.ts";
import { graphAbove, hasDeclarations, nodesWhere, termFinder } from "#catalog/store";
import { declaredNodes } from "#db/schema/declared.ts";

/** The metrics with this name or label. A metric that depends on hidden data is hidden too. */
function metricsNamed(catalog: VisibleCatalog, phrase: string) {
  if (!hasDeclarations(catalog)) return [];
  const key = nameKey(phrase);
  const isHidden = hiddenByName(catalog);
  const named = or(eq(declaredNodes.nameKey, key), eq(declaredNodes.titleKey, key));
  const metrics = nodesWhere(catalog, and(eq(declaredNodes.resourceType, "metric"), named));
  return namedBy(phrase, metrics, ({ name, title = name }) => [name, title]).flatMap((metric) => {
    const tables = graphAbove(catalog, metric).builtParentsOf(metric);
    const isShown = !tables.some(({ relation }) => relation && isHidden(relation.ref));
    return isShown ? answerOf(catalog, metric, tables) : [];
  });
}

function answerOf(catalog: VisibleCatalog, metric: StoredNode, tables: StoredNode[]) {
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
    links: shownLinks(catalog, links),
    dashboard: null,
    metric: { key: `${metric.source} ${metric.key}`, tool, project, formula },
  };
}

type MetricAnswer = ReturnType<typeof answerOf>;

const MAX_ANSWERS = 3;

export type GlossaryAnswer = Term | MetricAnswer;

/** The terms, then the metrics, that a search names or asks about. Of terms that share a synonym, one so named comes first. */
export function answersTo(catalog: VisibleCatalog, query: string): GlossaryAnswer[] {
  const words = parseSearchQuery(query).flatMap((clause) => (isFilter(clause) ? [] : clause.value));
  const phrases = phrasesIn(words.join(" "));
  const termsOf = termFinder(catalog, phrases);
  for (const phrase of phrases) {
    const terms = termsOf(phrase).slice(0, MAX_ANSWERS);
    const answers = [
      ...terms.map(({ termId }) => readTerm(catalog, termId)),
      ...metricsNamed(catalog, phrase),
    ];
    if (answers.length > 0) return answers.slice(0, MAX_ANSWERS);
  }
  return [];
}
