import { Outlet } from "@remix-run/react";
import { HealthPage } from "../features/health/health-page.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";

export const meta = pageTitle("Health");

export default function HealthCentre() {
  return (
    <HealthPage>
      <Outlet />
    </HealthPage>
  );
}
