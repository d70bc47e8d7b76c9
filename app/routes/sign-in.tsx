import { redirect } from "@remix-run/node";
import { useLoaderData } from "@remix-run/react";
import { Banner, ButtonLink } from "#app/ui/index.ts";
import { SIGN_IN_NOTICES } from "../features/access/sign-in-notices.ts";
import { Logo } from "../features/shell/header.tsx";
import { pageTitle, useShell } from "../features/shell/shell-data.ts";
import { withParams } from "../paths.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ request, caller, server }) => {
  const asked = new URL(request.url).searchParams;
  const [key, notice] = Object.entries(SIGN_IN_NOTICES).find(([key]) => key === asked.get("notice")) ?? [];
  const start = `/sign-in/start${withParams("", { next: asked.get("next") })}`;
  if (server.signIn?.type === "oidc" && !notice) throw redirect(start);
  if (caller.role !== "guest" && key !== "old-link" && key !== "signed-out") throw redirect("/");
  // Otherwise the provider would answer at once with the account that was just refused or signed out.
  const afresh = !["expired", "unreachable"].includes(key ?? "");
  return { notice, isProblem: key !== "signed-out", start: afresh ? `${start}&afresh=true` : start };
});

export const meta = pageTitle("Sign in");

export default function SignIn() {
  const { notice, isProblem, start } = useLoaderData<typeof loader>();
  const { platform, signIn } = useShell();
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-4 px-4 py-20">
      <Logo className="h-10" />
      <h1 className="text-center font-semibold text-xl tracking-tight">Sign in to {platform.name}</h1>
      {notice && <Banner tone={isProblem ? "warn" : "good"} title={notice} />}
      {signIn === "oidc" && (
        <ButtonLink reloadDocument variant="primary" to={start}>
          Sign in with your work account
        </ButtonLink>
      )}
      {signIn === "iap" && (
        <p className="text-center text-muted">
          This request did not come through Identity-Aware Proxy. Open the portal at its usual address.
        </p>
      )}
      {signIn === "local" && (
        <p className="text-center text-muted">
          Anyone on this machine can read the catalog. To change it, open the administrator's link that{" "}
          <code>helios start</code> printed.
        </p>
      )}
    </div>
  );
}
