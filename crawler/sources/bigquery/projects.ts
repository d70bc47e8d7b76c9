// Turns the patterns among a source's projects into ids.
import { HeliosError } from "#catalog/util/errors.ts";
import { BigQueryApi } from "./api/api.ts";
import { listProjects } from "./api/metadata.ts";
import { projectMatcher } from "./selection.ts";
import type { Settings } from "./settings.ts";

const isPattern = (project: string) => /[*!]/.test(project);

export async function visibleProjects(settings: Settings, signal?: AbortSignal): Promise<string[]> {
  const api = await BigQueryApi.connect(settings, { signal });
  const { ids, failure } = await listProjects(api).finally(() => api.close());
  if (failure) throw new HeliosError(failure.code, `The projects could not be listed. ${failure.message}`);
  return [...ids].sort();
}

/**
 * A project that earlier crawls read stays in, though the listing lacks it. It may only have become unreadable, and
 * without its jobs the tables that it reads would look unused.
 */
export function projectResolver(settings: Settings) {
  const { projects, jobLog } = settings;
  const known = new Set<string>();
  let listed: Promise<string[]> | undefined;

  return async (earlier: string[] = [], signal?: AbortSignal): Promise<Settings> => {
    if (![...projects, ...jobLog.projects].some(isPattern)) return settings;
    listed ??= visibleProjects(settings, signal);
    for (const id of [...(await listed), ...earlier]) known.add(id);
    const resolve = (patterns: string[]) =>
      [...new Set([...patterns.filter((it) => !isPattern(it)), ...known])].filter(projectMatcher(patterns));
    const holding = resolve(projects);
    if (holding.length === 0) {
      const advice = "Give the crawler's account a role in those projects.";
      throw new HeliosError("configuration", `No project in sight matches ${projects.join(", ")}. ${advice}`);
    }
    const matched = holding.filter((id) => !projects.includes(id));
    return {
      ...settings,
      projects: holding,
      matched,
      jobLog: { ...jobLog, projects: resolve(jobLog.projects) },
    };
  };
}

export type ProjectResolver = ReturnType<typeof projectResolver>;
