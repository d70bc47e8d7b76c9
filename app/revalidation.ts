import type { ShouldRevalidateFunction } from "@remix-run/react";

/** For a layout whose data does not depend on the filters, paging or graph state of the page within it. */
export const unlessOnlyQueryChanged: ShouldRevalidateFunction = (change) => {
  const { currentUrl, nextUrl, formMethod = "GET", defaultShouldRevalidate } = change;
  const isOnlyQuery = currentUrl.pathname === nextUrl.pathname && currentUrl.search !== nextUrl.search;
  return isOnlyQuery && formMethod === "GET" ? false : defaultShouldRevalidate;
};
