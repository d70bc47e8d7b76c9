import { ArrowRight, PlugZap } from "lucide-react";
import { Banner } from "#app/ui/banner.tsx";
import { ButtonLink } from "#app/ui/button.tsx";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { Card } from "#app/ui/layout.tsx";
import { hasRole } from "#catalog/model/caller.ts";
import { useShell } from "../shell/shell-data.ts";

/** Leads from the demo, and from a catalog with no source, to the wizard. */
export function ConnectPrompt({ hasSources }: { hasSources: boolean }) {
  const { isDemo, caller } = useShell();
  // A guest may be the administrator, not yet signed in. The wizard then says how to.
  const mayAdd = hasRole(caller, "admin") || caller.role === "guest";
  const link = (label: string) =>
    mayAdd && (
      <ButtonLink variant="primary" to="/admin/sources/new">
        {label} <ArrowRight aria-hidden />
      </ButtonLink>
    );
  if (isDemo && mayAdd) {
    return (
      <Banner
        tone="accent"
        title="This is a demo, and everything in it is made up"
        action={link("Connect your own data")}
      >
        A catalog of your own takes a few minutes, and no configuration file.
      </Banner>
    );
  }
  if (hasSources) return null;
  return (
    <Card>
      <EmptyState icon={PlugZap} title="No source is connected yet" action={link("Add a source")}>
        {mayAdd
          ? "Connect a warehouse, a database or a dbt project. Helios tests the connection, shows what it found, and keeps the catalog up to date."
          : "An administrator can add one. Its tables then appear here."}
      </EmptyState>
    </Card>
  );
}
