import { parse as parseCookies } from "cookie";
import type { CookieOptions, Request, Response } from "express";

// With the rest of its cookie, a longer one would pass the 4 KB that browsers keep.
const LONGEST_PATH = 2_500;

/** Where people reach the portal: its addresses and its cookies. */
export class Site {
  private readonly cookiePrefix: string;
  private readonly cookieOptions: CookieOptions;
  readonly basePath: string;

  /** `url` ends in a slash. */
  constructor(readonly url: string) {
    const { protocol, pathname, port } = new URL(url);
    const secure = protocol === "https:";
    this.basePath = pathname.slice(0, -1);
    this.cookieOptions = { httpOnly: true, sameSite: "lax", secure, path: this.basePath || "/" };
    // Browsers share cookies between ports, and one machine may run several portals.
    const protection = this.basePath ? "__Secure-" : "__Host-";
    this.cookiePrefix = `${secure ? protection : ""}helios${port}-`;
  }

  /** `path` where that is a page of this portal, or else the start page's. Both include the base path. */
  ownPath(path: unknown): string {
    const isPath = typeof path === "string" && path.startsWith("/") && path.length <= LONGEST_PATH;
    const target = isPath ? URL.parse(`.${path}`, this.url) : null;
    const isOwn = target?.href.startsWith(this.url) && !target.pathname.startsWith("//");
    return target && isOwn ? `${target.pathname}${target.search}${target.hash}` : `${this.basePath}/`;
  }

  cookie(request: Request, name: string): string | undefined {
    return parseCookies(request.headers.cookie ?? "")[this.cookiePrefix + name];
  }

  /** Without `maxAge` it lasts until the browser closes. */
  setCookie(response: Response, name: string, value: string, maxAge?: number): void {
    response.cookie(this.cookiePrefix + name, value, { ...this.cookieOptions, ...(maxAge && { maxAge }) });
  }

  clearCookie(response: Response, name: string): void {
    response.clearCookie(this.cookiePrefix + name, this.cookieOptions);
  }
}
