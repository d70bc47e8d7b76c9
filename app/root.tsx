import {
  Links,
  Meta,
  Outlet,
  Scripts,
  ScrollRestoration,
  useHref,
  useRouteLoaderData,
} from "@remix-run/react";
import { type ReactNode, useContext, useEffect } from "react";
import { ConfirmNames, SavedWarnings } from "#app/ui/index.ts";
import { countUnread } from "#catalog/notifications";
import { PreviewBanner } from "./features/access/session-controls.tsx";
import { ErrorPage } from "./features/shell/error-page.tsx";
import { Header, ProgressBar } from "./features/shell/header.tsx";
import { NonceContext } from "./features/shell/nonce.ts";
import { pageTitle, type ShellData } from "./features/shell/shell-data.ts";
import { unlessOnlyQueryChanged } from "./revalidation.ts";
import { pageLoader } from "./route.server.ts";
import { mustSignIn } from "./server/context.ts";
import "./styles.css";
import "./ui/row-icon.css";

export const meta = pageTitle();

export const loader = pageLoader((request): ShellData => {
  const { catalog, caller, server, sources, isPreview } = request;
  const { settings } = catalog;
  const { logo, ...platform } = settings.platform;
  const isOutside = mustSignIn(request);
  return {
    // The sign-in page is open to anyone, and the company's links are not.
    platform: {
      ...(isOutside ? { name: platform.name, tagline: "", links: [] } : platform),
      hasLogo: logo !== undefined,
    },
    layers: isOutside ? [] : settings.layers.map(({ name }) => name),
    isDemo: settings.demo,
    hasUpstream: !isOutside && sources.list().some(({ upstream }) => upstream),
    caller,
    signIn: server.signIn?.type ?? "local",
    isOutside,
    isPreview,
    unread: countUnread(catalog),
  };
});

export const shouldRevalidate = unlessOnlyQueryChanged;

export function Layout({ children }: { children: ReactNode }) {
  const nonce = useContext(NonceContext);
  const shell = useRouteLoaderData<ShellData>("root");
  const icon = useHref(shell?.platform.hasLogo ? "/logo" : "/sun.svg");
  // Lets browser tests wait until controls respond.
  useEffect(() => document.documentElement.setAttribute("data-ready", ""), []);
  return (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <link rel="icon" href={icon} />
        <Meta />
        <Links />
      </head>
      <body>
        <a
          href="#content"
          className="fixed -top-20 left-2 z-50 rounded-md border bg-surface px-3 py-2 focus:top-2"
        >
          Skip to content
        </a>
        <ProgressBar />
        {shell?.isPreview && <PreviewBanner />}
        {shell && !shell.isOutside && <Header />}
        <main id="content" className={shell?.isPreview ? "pb-16" : undefined}>
          <SavedWarnings>
            <ConfirmNames>{children}</ConfirmNames>
          </SavedWarnings>
        </main>
        <ScrollRestoration nonce={nonce} />
        <Scripts nonce={nonce} />
      </body>
    </html>
  );
}

export default function Root() {
  return <Outlet />;
}

export const ErrorBoundary = ErrorPage;
