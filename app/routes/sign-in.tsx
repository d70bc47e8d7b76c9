import type { MetaFunction } from "@remix-run/node";
import { KeyRound } from "lucide-react";
import { pageTitle } from "../features/shell/shell-data.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page } from "../ui/layout.tsx";

export const meta: MetaFunction = ({ matches }) => pageTitle(matches, "Sign in");

export default function SignIn() {
  return (
    <Page>
      <EmptyState icon={KeyRound} title="Use the administrator's link">
        Anyone on this machine can read the catalog. To change it, open the link that{" "}
        <code>helios start</code> printed.
      </EmptyState>
    </Page>
  );
}
