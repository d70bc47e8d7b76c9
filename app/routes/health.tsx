import type { MetaFunction } from "@remix-run/node";
import { Outlet } from "@remix-run/react";
import { pageTitle } from "../features/shell/shell-data.ts";
import { Page, PageHeader } from "../ui/layout.tsx";
import { Tabs } from "../ui/tabs.tsx";

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Health");

const TABS = [
  { to: "/health", label: "Overview" },
  { to: "/health/pipelines", label: "Pipelines" },
  { to: "/health/drift", label: "Drift" },
  { to: "/health/conventions", label: "Conventions" },
  { to: "/health/cost", label: "Cost" },
  { to: "/crawls", label: "Crawls" },
];

export default function HealthCentre() {
  return (
    <Page>
      <PageHeader title="Health" description="Whether the platform is well, and who can mend what is not." />
      <Tabs label="Health" tabs={TABS} />
      <Outlet />
    </Page>
  );
}
