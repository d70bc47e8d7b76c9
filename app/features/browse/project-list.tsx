import { Link, useSearchParams } from "@remix-run/react";
import clsx from "clsx";
import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { formatNumber } from "#catalog/model/format.ts";
import { LayerDot } from "../asset/badges.tsx";
import { useShell } from "../shell/shell-data.ts";

interface Project {
  source: string;
  project: string;
  datasetCount: number;
}

export function ProjectList({ projects }: { projects: Project[] }) {
  const { layers } = useShell();
  const sources = [...new Set(projects.map(({ source }) => source))];
  return (
    <nav aria-label="Projects and layers" className="space-y-4 text-[13px]">
      <Choice>All datasets</Choice>
      {sources.map((source) => (
        <Group key={source} title={`Source: ${source}`}>
          {projects
            .filter((it) => it.source === source)
            .map(({ project, datasetCount }) => (
              <Choice key={project} source={source} project={project}>
                <span className="truncate" title={project}>
                  {project || source}
                </span>
                <span className="ml-auto text-muted text-xs tabular-nums">{formatNumber(datasetCount)}</span>
              </Choice>
            ))}
        </Group>
      ))}
      {layers.length > 0 && (
        <Group title="Layers">
          {layers.map((layer) => (
            <Choice key={layer} layer={layer}>
              <LayerDot layer={layer} /> {layer}
            </Choice>
          ))}
        </Group>
      )}
    </nav>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h2 className="mb-1 px-2 font-medium text-muted text-xs">{title}</h2>
      {children}
    </section>
  );
}

function Choice({
  children,
  ...choice
}: {
  source?: string;
  project?: string;
  layer?: string;
  children: ReactNode;
}) {
  const [params] = useSearchParams();
  const is = (name: keyof typeof choice) => (params.get(name) ?? "") === (choice[name] ?? "");
  const isCurrent =
    is("project") && is("layer") && (is("source") || (Boolean(choice.project) && !params.has("source")));
  return (
    <Link
      to={withParams("", choice)}
      aria-current={isCurrent ? "page" : undefined}
      className={clsx(
        "flex items-center gap-2 rounded-md px-2 py-1.5",
        isCurrent ? "bg-accent-soft font-medium text-accent" : "hover:bg-sunken",
      )}
    >
      {children}
    </Link>
  );
}
