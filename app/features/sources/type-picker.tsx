import { Link } from "@remix-run/react";
import {
  Archive,
  Boxes,
  Braces,
  ChartColumn,
  Database,
  ListChecks,
  type LucideIcon,
  Radio,
  Warehouse,
  Workflow,
} from "lucide-react";
import { declaresDashboards } from "#catalog/model/tools/registry.ts";
import type { SourceForm } from "#catalog/sources";

const ICONS: Record<string, LucideIcon> = {
  bigquery: Warehouse,
  "bigquery-export": Archive,
  dbt: Boxes,
  dagster: Workflow,
  "great-expectations": ListChecks,
  mongodb: Braces,
  "schema-registry": Radio,
};

export function TypeIcon({ type }: { type: string }) {
  const Icon = ICONS[type] ?? (declaresDashboards(type) ? ChartColumn : Database);
  return (
    <span className="h-fit shrink-0 rounded-md bg-accent-soft p-2 text-accent">
      <Icon aria-hidden className="size-4" />
    </span>
  );
}

export function TypePicker({ types }: { types: SourceForm[] }) {
  const groups = [
    { title: "The warehouse and its tools", forms: types.filter(({ upstream }) => !upstream) },
    { title: "Application databases and event streams", forms: types.filter(({ upstream }) => upstream) },
  ];
  return groups.map(({ title, forms }) => (
    <section key={title} className="space-y-2">
      <h2 className="font-semibold text-[13px]">{title}</h2>
      <ul className="grid gap-3 sm:grid-cols-2">
        {forms.map(({ type, title, summary }) => (
          <li key={type}>
            <Link
              to={`?type=${type}`}
              className="flex h-full gap-3 rounded-lg border bg-surface p-4 transition-colors hover:border-accent"
            >
              <TypeIcon type={type} />
              <span>
                <span className="block font-semibold">{title}</span>
                <span className="block text-[13px] text-muted">{summary}</span>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  ));
}
