/** The address of an asset's page within the portal, for its links and for notifications. */
export function assetPath(name: string, tab?: string): string {
  return `/assets/${encodeURIComponent(name.toWellFormed())}${tab ? `/${tab}` : ""}`;
}
