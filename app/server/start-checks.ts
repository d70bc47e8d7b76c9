import { existsSync } from "node:fs";
import { holdersOf } from "#catalog/access/people.ts";
import { isLoopback } from "#catalog/model/encryption.ts";
import { HeliosError } from "#catalog/model/errors.ts";
import type { PortalParts } from "./context.ts";

const SHORTEST_ADMIN_TOKEN = 24;

/** Refuses settings that would open the catalog to strangers, or shut out its own administrators. */
export function checkBeforeStart({ server, catalog }: PortalParts, adminToken: string | undefined): void {
  const { host, publicUrl, signIn } = server;
  const { platform, access, teams } = catalog.settings;
  const refuse = (message: string) => {
    throw new HeliosError("configuration", message);
  };
  if (platform.logo && !existsSync(platform.logo))
    refuse(`platform.logo names ${platform.logo}, which does not exist.`);

  if (!signIn) {
    if (!isLoopback(host))
      refuse(`Until sign-in is configured, Helios listens on loopback only, not on ${host}.`);
    if (publicUrl && !isLoopback(new URL(publicUrl).hostname))
      refuse(`Configure server.signIn before opening Helios at ${publicUrl}.`);
    return;
  }
  if (!publicUrl && !isLoopback(host))
    refuse("Set server.publicUrl to the address that people open, such as https://data.example.com.");
  if (access.admins.length === 0)
    refuse("With sign-in, access.admins must name at least one person or team.");
  const canSignIn = (name: string) =>
    name.includes("@") || teams.some((team) => team.name === name && team.groups.length > 0);
  if (!adminToken && !access.admins.some(canSignIn) && holdersOf(catalog, "admin").length === 0)
    refuse(
      `Nobody could administer Helios. Under teams, list the members or groups of ${access.admins.join(" or ")}.`,
    );
  if (adminToken && adminToken.length < SHORTEST_ADMIN_TOKEN)
    refuse(
      `With sign-in, HELIOS_ADMIN_TOKEN must have at least ${SHORTEST_ADMIN_TOKEN} characters, or be unset.`,
    );
}
