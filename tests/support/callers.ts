import { randomUUID } from "node:crypto";

/** `callerWith("steward")`, or `callerWith({ role: "viewer", email: "ana@example.com", teams: ["finance"] })` */
export function callerWith(who) {
  const {
    role = "viewer",
    email = `${role}@example.com`,
    teams = [],
  } = typeof who === "string" ? { role: who } : who;
  return { id: email, name: email, role, teams };
}

/** Enters that person in a running portal's directory, and returns a token for `portal.api(path, { token })`. */
export async function tokenFor(portal, who) {
  const { id, role, teams } = callerWith(who);
  async function asAdministrator(method, path, body = undefined) {
    const answer = await portal.api(`admin/${path}`, { method, body });
    if (answer.status >= 300) throw new Error(answer.body.detail);
    return answer.body;
  }
  for (const team of teams) await asAdministrator("PUT", `teams/${encodeURIComponent(team)}/members/${id}`);
  await asAdministrator("PATCH", `people/${id}`, { role });
  return (await asAdministrator("POST", "tokens", { name: randomUUID(), actsAs: id })).token;
}
