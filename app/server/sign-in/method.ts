import type { Request, Response, Router } from "express";
import { sessionsUnder } from "#catalog/access";
import type { Caller } from "#catalog/model/caller.ts";
import type { PortalParts } from "../context.ts";
import type { CredentialCheck } from "../rates.ts";
import type { Site } from "../site.ts";

export interface MethodParts extends PortalParts {
  site: Site;
  checkCredential: CredentialCheck;
}

/** One way to sign in from a browser. */
export interface SignInMethod {
  /** Open to anyone. */
  routes: Router;
  identify(request: Request): Promise<Caller | undefined>;
  /** Where to send someone who opened `path` and is not signed in, if anywhere. */
  entrance?(path: string): string;
  /** Returns where to go next. */
  signOut(request: Request, response: Response): Promise<string>;
}

/** Whether a person is opening a page, as opposed to a script fetching data or sending a form. */
export function isPageLoad({ method, headers, query }: Request): boolean {
  return method === "GET" && query._data === undefined && (headers.accept ?? "").includes("text/html");
}

const COOKIE = "session";

export function sessionCookies({ catalog, site }: MethodParts, authority: string) {
  const sessions = sessionsUnder(catalog, authority);
  return {
    find(request: Request) {
      const secret = site.cookie(request, COOKIE);
      return secret ? sessions.find(secret) : undefined;
    },
    async start(request: Request, response: Response, holder: string, lifeMs: number) {
      const earlier = site.cookie(request, COOKIE);
      if (earlier) await sessions.end(earlier);
      site.setCookie(response, COOKIE, await sessions.start(holder, lifeMs), lifeMs);
    },
    async signOut(request: Request, response: Response) {
      const secret = site.cookie(request, COOKIE);
      if (secret) await sessions.end(secret);
      site.clearCookie(response, COOKIE);
      return site.ownPath("/sign-in?notice=signed-out");
    },
  };
}
