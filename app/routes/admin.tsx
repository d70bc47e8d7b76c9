import { Outlet } from "@remix-run/react";
import { Eye } from "lucide-react";
import { Banner, Button, Page, PageHeader, Tabs } from "#app/ui/index.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { ServerForm } from "../features/access/session-controls.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ caller }) => {
  requireRole(caller, "admin", "open the administration");
  return null;
});

export const meta = pageTitle("Administration");

const TABS = [
  { to: "/admin", label: "People" },
  { to: "/admin/teams", label: "Teams" },
  { to: "/admin/restrictions", label: "Restrictions" },
  { to: "/admin/tokens", label: "API tokens" },
  { to: "/admin/sources", label: "Sources" },
  { to: "/admin/setup", label: "Setup" },
  { to: "/admin/changes", label: "Log" },
];

export default function Administration() {
  const { signIn } = useShell();
  const preview = (
    <ServerForm action="/view-as">
      <Button type="submit">
        <Eye aria-hidden /> View as an employee
      </Button>
    </ServerForm>
  );
  return (
    <Page>
      <PageHeader
        title="Administration"
        description="What Helios reads, and who may see and change it."
        actions={preview}
      />
      {signIn === "local" && (
        <Banner title="Only this machine can reach the portal">
          Set up roles and restrictions here, then add <code>server.signIn</code> to the configuration to open
          it to your company.
        </Banner>
      )}
      <Tabs label="Administration" tabs={TABS} />
      <Outlet />
    </Page>
  );
}
