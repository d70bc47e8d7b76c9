import { Outlet } from "@remix-run/react";
import { Page, PageHeader, Tabs } from "#app/ui/index.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";

export const meta = pageTitle("Cleanup");

const TABS = [
  { to: "/cleanup", label: "Queue", role: "guest" },
  { to: "/cleanup/reviews", label: "Reviews", role: "steward" },
  { to: "/cleanup/questions", label: "Questions", role: "viewer" },
  { to: "/cleanup/removals", label: "Removals", role: "guest" },
  { to: "/health/cost", label: "Cost and savings", role: "guest" },
] as const;

export default function Cleanup() {
  const { caller } = useShell();
  return (
    <Page>
      <PageHeader
        title="Cleanup"
        description="What can go, and what it saves. Nothing is dropped without a decision, a quarantine and a backup."
      />
      <Tabs label="Cleanup" tabs={TABS.filter(({ role }) => hasRole(caller, role))} />
      <Outlet />
    </Page>
  );
}
