import type { ReactNode } from "react";
import { Page, PageHeader, Tabs } from "#app/ui/index.ts";

const TABS = [
  { to: "/health", label: "Overview" },
  { to: "/health/pipelines", label: "Pipelines" },
  { to: "/health/drift", label: "Drift" },
  { to: "/health/conventions", label: "Conventions" },
  { to: "/health/cost", label: "Cost" },
  { to: "/crawls", label: "Crawls" },
];

export function HealthPage({ actions, children }: { actions?: ReactNode; children: ReactNode }) {
  return (
    <Page>
      <PageHeader
        title="Health"
        description="Whether the platform is well, and who can mend what is not."
        actions={actions}
      />
      <Tabs label="Health" tabs={TABS} />
      {children}
    </Page>
  );
}
