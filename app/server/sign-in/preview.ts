import express, { type RequestHandler, Router } from "express";
import { z } from "zod";
import { EMPLOYEE, hasRole, requireRole } from "#catalog/model/caller.ts";
import { teamName } from "#catalog/model/settings/access.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { actAs } from "../context.ts";
import { isSafeMethod } from "../guards.ts";
import type { Site } from "../site.ts";

export const PREVIEW_COOKIE = "view-as";

// Not a valid team name, so it cannot clash with one.
const NO_TEAM = "@";

const choice = z.object({ team: teamName.or(z.literal("")).default("") });

/** "View as an employee". The cookie counts only for administrators and only takes rights away. */
export function previewRoutes(site: Site): Router {
  const becomeEmployee: RequestHandler = (request, response, next) => {
    const { context } = response.locals;
    const team = site.cookie(request, PREVIEW_COOKIE);
    if (!team || !hasRole(context.caller, "admin")) return next();
    actAs(context, { ...EMPLOYEE, teams: team === NO_TEAM ? [] : [team] });
    context.isPreview = true;
    if (isSafeMethod(request)) return next();
    throw new HeliosError("forbidden", "Nothing can be changed while you view as an employee.");
  };

  return Router()
    .post("/view-as", express.urlencoded({ extended: false, limit: "4kb" }), (request, response) => {
      requireRole(response.locals.context.caller, "admin", "view the portal as an employee");
      site.setCookie(response, PREVIEW_COOKIE, parseInput(choice, request.body).team || NO_TEAM);
      response.redirect(303, site.ownPath("/"));
    })
    .post("/view-as/stop", (request, response) => {
      site.clearCookie(response, PREVIEW_COOKIE);
      response.redirect(303, site.ownPath(request.query.next));
    })
    .use(becomeEmployee);
}
