import { hash } from "node:crypto";
import { eq } from "drizzle-orm";
import { RULE_NAMES, RULES } from "#catalog/model/convention-rules.ts";
import type { Catalog } from "#catalog/store";
import { conventionFindings } from "#db/schema/conventions.ts";
import { writeInBatches } from "#db/write.ts";
import { CHECKS } from "./checks.ts";
import { gatherModels } from "./subjects.ts";

type Finding = Omit<typeof conventionFindings.$inferSelect, "since">;

function* findBreaches(catalog: Catalog): Generator<Finding> {
  const { preset, rules } = catalog.settings.conventions;
  if (!preset) return;
  const subjects = gatherModels(catalog).filter(({ isJudged }) => isJudged);
  for (const rule of RULE_NAMES) {
    const severity = rules[rule] ?? RULES[rule][0];
    if (severity === "off") continue;
    for (const subject of subjects) {
      for (const { message, other } of CHECKS[rule](subject, catalog)) {
        yield {
          key: hash("sha1", JSON.stringify([rule, subject.key, other?.key])).slice(0, 16),
          rule,
          severity,
          subject: subject.name,
          assetId: subject.asset?.id ?? null,
          datasetId: subject.asset?.datasetId ?? null,
          otherDatasetId: other?.asset?.datasetId ?? null,
          file: subject.node?.file ?? null,
          message,
        };
      }
    }
  }
}

export async function updateConventions(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const stored = new Map(
    db
      .select()
      .from(conventionFindings)
      .all()
      .map(({ since, ...finding }) => [finding.key, JSON.stringify(finding)]),
  );
  const found = new Map(Array.from(findBreaches(catalog), (finding) => [finding.key, finding]));

  const gone = [...stored.keys()].filter((key) => !found.has(key));
  await writeInBatches(db, gone, (key) =>
    db.delete(conventionFindings).where(eq(conventionFindings.key, key)).run(),
  );
  const changed = [...found.values()].filter(
    (finding) => stored.get(finding.key) !== JSON.stringify(finding),
  );
  await writeInBatches(db, changed, (finding) =>
    db
      .insert(conventionFindings)
      .values({ ...finding, since: catalog.now() })
      .onConflictDoUpdate({ target: conventionFindings.key, set: finding })
      .run(),
  );
}
