export const termPath = (id: number): string => `/glossary/${id}`;
