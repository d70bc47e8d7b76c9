import { type Ground, strongerGround } from "#catalog/model/verdict.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import type { ReadPeriod } from "./read-period.ts";

/** A parent that an asset needs, and the reason that keeps the parent if the asset itself is kept. */
export interface Dependency {
  parent: number;
  ground: "builds" | "has-view" | ReadPeriod;
}

/** What the evidence says about one asset, before anything is known about the others. */
export interface VerdictInput {
  project: string;
  /** It keeps what it reads, as a view does, but no verdict is stored for it. */
  isRoutine?: boolean;
  /** Direct use: a read that builds nothing in the catalog, or one by a periodic reader. */
  use?: "read" | ReadPeriod;
  /** The only such use is a dashboard that refreshes on a schedule. */
  onlyRefreshed?: boolean;
  /** A declared dashboard depends on it, whether or not the log shows that. */
  isExposed?: boolean;
  /** Why it cannot be called unused, even with no reads. */
  doubt?:
    | "young"
    | "not-seen"
    | "no-log"
    | "replicated"
    | "no-replica-list"
    | "no-rewrites"
    | "no-sources"
    | "no-age"
    | "no-text";
  /** A query with no usable text read it. */
  readBlindly?: boolean;
  needs: Dependency[];
}

interface Judgement {
  ground: Ground;
  /** It would be a candidate but for dashboards that refresh on a schedule. */
  onlyRefreshed: boolean;
}

/** Everything that the roots need, directly or not. A cycle is needed only if a root needs it. */
export function propagateNeed(
  roots: Map<number, Ground>,
  needsOf: (id: number) => Dependency[],
): Map<number, Ground> {
  const needed = new Map(roots);
  // Iterating a Map also visits what is added meanwhile.
  for (const id of needed.keys()) {
    for (const { parent, ground } of needsOf(id))
      needed.set(parent, strongerGround(needed.get(parent), ground));
  }
  return needed;
}

export function judge(subjects: Map<number, VerdictInput>): Map<number, Judgement> {
  const spreadFrom = (groundOf: (subject: VerdictInput, id: number) => Ground | undefined) => {
    const roots = new Map<number, Ground>();
    for (const [id, subject] of subjects) {
      const ground = groundOf(subject, id);
      if (ground) roots.set(id, ground);
    }
    return propagateNeed(roots, (id) => subjects.get(id)?.needs ?? []);
  };

  // Pipelines alone do not show that a project's readers are in the log, nor do calls of its routines, so only real
  // use of its tables counts here.
  const projectsWithReaders = new Set(
    [...spreadFrom(({ use }) => use).keys()]
      .map((id) => subjects.get(id))
      .flatMap((subject) => (subject && !subject.isRoutine ? subject.project : [])),
  );
  const maybeReadBlindly = viewsOverBlindReads(subjects);
  const doubtOf = ({ doubt, project }: VerdictInput, id: number): Ground | undefined =>
    doubt ??
    (projectsWithReaders.has(project) ? (maybeReadBlindly.has(id) ? "no-text" : undefined) : "no-readers");

  const refreshedOnly = spreadFrom(({ use, onlyRefreshed }) => (onlyRefreshed ? use : undefined));
  const needed = spreadFrom((subject, id) =>
    subject.isExposed ? strongerGround(subject.use, "dashboard") : (subject.use ?? doubtOf(subject, id)),
  );
  // A declared dashboard does not prove that anyone looks at it.
  const neededAnyway = spreadFrom((subject, id) =>
    subject.isExposed && !subject.use && !refreshedOnly.has(id)
      ? "dashboard"
      : ((subject.onlyRefreshed ? undefined : subject.use) ?? doubtOf(subject, id)),
  );

  const readToBuild = new Set<number>();
  for (const { needs } of subjects.values()) {
    for (const { parent, ground } of needs) if (ground === "builds") readToBuild.add(parent);
  }
  const judgements = new Map<number, Judgement>();
  for (const id of subjects.keys()) {
    const ground = needed.get(id) ?? (readToBuild.has(id) ? "builds-dead" : "unread");
    judgements.set(id, { ground, onlyRefreshed: needed.has(id) && !neededAnyway.has(id) });
  }
  return judgements;
}

/** The log lists only base tables, so when a query has no usable SQL, it may have read any view above them. */
function viewsOverBlindReads(subjects: Map<number, VerdictInput>): Set<number> {
  const viewsOn = groupBy(
    [...subjects].flatMap(([id, { needs }]) =>
      needs.filter(({ ground }) => ground === "has-view").map(({ parent }) => [parent, id] as const),
    ),
  );
  const isBlind = (subject?: VerdictInput) => subject?.readBlindly || subject?.doubt === "no-text";
  const views = new Set([...viewsOn].flatMap(([id, above]) => (isBlind(subjects.get(id)) ? above : [])));
  for (const id of views) for (const view of viewsOn.get(id) ?? []) views.add(view);
  return views;
}
