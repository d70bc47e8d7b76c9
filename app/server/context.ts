import type { Logger } from "pino";
import { asSeenBy, type VisibleCatalog } from "#catalog/access";
import type { Caller } from "#catalog/model/caller.ts";
import type { ReportReaders } from "#catalog/model/lineage-event.ts";
import type { SourceControls } from "#catalog/sources";
import type { Catalog } from "#catalog/store";
import type { ServerSettings } from "./settings.ts";

/** What the command line passes to the portal. */
export interface PortalParts {
  catalog: Catalog;
  sources: SourceControls;
  readers: ReportReaders;
  server: ServerSettings;
  logger: Logger;
}

/** What every page and API call is given. */
export interface RequestContext extends Omit<PortalParts, "catalog"> {
  catalog: VisibleCatalog;
  caller: Caller;
  /** An administrator is viewing the portal as an employee, and `caller` is that employee. */
  isPreview: boolean;
  /** Lets this response's inline scripts pass the content security policy. */
  nonce: string;
}

export function actAs(context: RequestContext, caller: Caller): void {
  Object.assign(context, { caller, catalog: asSeenBy(context.catalog, caller) });
}

/** Once sign-in is configured, a guest may see only the sign-in page. */
export function mustSignIn({ server, caller }: Pick<RequestContext, "server" | "caller">): boolean {
  return server.signIn !== undefined && caller.role === "guest";
}

declare module "@remix-run/node" {
  interface AppLoadContext extends RequestContext {}
}

declare global {
  namespace Express {
    interface Locals {
      context: RequestContext;
    }
  }
}
