import { useSearchParams } from "@remix-run/react";
import type { ReactNode } from "react";
import { withParams } from "#app/paths.ts";
import { SideLink } from "#app/ui/index.ts";
import type { Domain } from "#catalog/model/domains.ts";
import { LayerDot } from "../asset/badges.tsx";
import { useShell } from "../shell/shell-data.ts";

interface Project {
  source: string;
  project: string;
  datasetCount: number;
}

interface Props {
  projects: Project[];
  domains: (Domain & { datasetCount: number })[];
}

const countDatasets = (groups: { datasetCount: number }[]) =>
  groups.reduce((total, { datasetCount }) => total + datasetCount, 0);

export function ProjectList({ projects, domains }: Props) {
  const inNoDomain = countDatasets(projects) - countDatasets(domains);
  const { layers } = useShell();
  const sources = [...new Set(projects.map(({ source }) => source))];
  return (
    <nav aria-label="Domains, projects and layers" className="space-y-4 text-[13px]">
      <Scope>All datasets</Scope>
      {domains.length > 0 && (
        <Group title="Domains">
          {domains.map(({ key, name, datasetCount }) => (
            <Scope key={key} domain={key} count={datasetCount}>
              <span className="truncate">{name}</span>
            </Scope>
          ))}
          {inNoDomain > 0 && (
            <Scope noDomain="true" count={inNoDomain}>
              In no domain
            </Scope>
          )}
        </Group>
      )}
      {sources.map((source) => (
        <Group key={source} title={`Source: ${source}`}>
          {projects
            .filter((it) => it.source === source)
            .map(({ project, datasetCount }) => (
              <Scope key={project} source={source} project={project} count={datasetCount}>
                <span className="truncate" title={project}>
                  {project || source}
                </span>
              </Scope>
            ))}
        </Group>
      ))}
      {layers.length > 0 && (
        <Group title="Layers">
          {layers.map((layer) => (
            <Scope key={layer} layer={layer}>
              <LayerDot layer={layer} /> {layer}
            </Scope>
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

function Scope({
  count,
  children,
  ...choice
}: {
  domain?: string;
  noDomain?: string;
  source?: string;
  project?: string;
  layer?: string;
  count?: number;
  children: ReactNode;
}) {
  const [params] = useSearchParams();
  const is = (name: keyof typeof choice) => (params.get(name) ?? "") === (choice[name] ?? "");
  const isCurrent =
    !params.has("group") &&
    is("domain") &&
    is("noDomain") &&
    is("project") &&
    is("layer") &&
    (is("source") || (Boolean(choice.project) && !params.has("source")));
  return (
    <SideLink to={withParams("", choice)} isCurrent={isCurrent} count={count}>
      {children}
    </SideLink>
  );
}
