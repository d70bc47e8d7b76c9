export const definitionPath = (id: number): string => `/onboarding/${id}`;
export const wizardPath = (source: string): string => `/onboarding/new?source=${encodeURIComponent(source)}`;
