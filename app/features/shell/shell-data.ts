import type { MetaArgs, MetaFunction } from "@remix-run/node";
import { useRouteLoaderData } from "@remix-run/react";
import { type Caller, hasRole } from "#catalog/model/caller.ts";
import type { CatalogSettings } from "#catalog/model/settings/catalog.ts";

/** What the root route loads for every page. */
export interface ShellData {
  platform: Omit<CatalogSettings["platform"], "logo"> & { hasLogo: boolean };
  layers: string[];
  isDemo: boolean;
  /** A source of application data exists, so there is something to onboard. */
  hasUpstream: boolean;
  caller: Caller;
  signIn: "local" | "oidc" | "iap";
  /** Sign-in is required, and the caller has not signed in. */
  isOutside: boolean;
  /** An administrator is viewing the portal as an employee. */
  isPreview: boolean;
  unread: number;
}

export function useShell(): ShellData {
  return useRouteLoaderData("root") as ShellData;
}

/** A route's `meta`: "orders · Helios". */
export function pageTitle<Loader>(
  title?: string | ((page: MetaArgs<Loader>) => string | undefined),
): MetaFunction<Loader> {
  return (page) => {
    const shell = page.matches.find(({ id }) => id === "root")?.data as ShellData | undefined;
    const own = typeof title === "function" ? title(page) : title;
    return [{ title: [own, shell?.platform.name ?? "Helios"].filter(Boolean).join(" · ") }];
  };
}

export const useIsSteward = (): boolean => hasRole(useShell().caller, "steward");
