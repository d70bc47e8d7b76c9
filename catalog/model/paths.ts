export const termPath = (id: number): string => `/glossary/${id}`;
export const definitionPath = (id: number): string => `/onboarding/${id}`;
export const wizardPath = (source: string): string => `/onboarding/new?source=${encodeURIComponent(source)}`;
/** The address of an asset's page within the portal, for its links and for notifications. */
export function assetPath(name: string, tab?: string): string {
  return `/assets/${encodeURIComponent(name.toWellFormed())}${tab ? `/${tab}` : ""}`;
}
export const domainPath = (key: string): string => `/browse?domain=${encodeURIComponent(key)}`;
