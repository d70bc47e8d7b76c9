import { HeliosError } from "#catalog/util/errors.ts";

/** The roles that a person or a token can be given. */
export const GRANTED_ROLES = ["viewer", "steward", "admin"] as const;
export type GrantedRole = (typeof GRANTED_ROLES)[number];

/** In rising order: each role may do all that the ones before it may. */
export const ROLES = ["guest", ...GRANTED_ROLES] as const;
export type Role = (typeof ROLES)[number];

export const ROLE_TITLES: Record<Role, string> = {
  guest: "Guest",
  viewer: "Viewer",
  steward: "Steward",
  admin: "Administrator",
};

export interface Caller {
  /** A lower-case e-mail address for people. It is what the edit log records. */
  id: string;
  name: string;
  role: Role;
  teams: string[];
}

/** Anyone who reaches a portal that has no sign-in. Guests only read. */
export const GUEST: Caller = { id: "guest", name: "Guest", role: "guest", teams: [] };

/** Anyone at the company, with no team and no rights beyond a viewer's. */
export const EMPLOYEE: Caller = { id: "employee", name: "An employee", role: "viewer", teams: [] };

/** The holder of the local token, and any command that opens the data folder. */
export const ADMINISTRATOR: Caller = { id: "administrator", name: "Administrator", role: "admin", teams: [] };

export function hasRole(caller: Caller, role: Role): boolean {
  return ROLES.indexOf(caller.role) >= ROLES.indexOf(role);
}

const HOLDERS: Record<Role, string> = {
  guest: "guests",
  viewer: "people who are signed in",
  steward: "stewards",
  admin: "administrators",
};

/** `action` completes the sentence "Only stewards can …". */
export function requireRole(caller: Caller, role: Role, action: string): void {
  if (hasRole(caller, role)) return;
  if (caller.role === "guest") throw new HeliosError("unauthenticated", `Sign in to ${action}.`);
  throw new HeliosError("forbidden", `Only ${HOLDERS[role]} can ${action}.`);
}
