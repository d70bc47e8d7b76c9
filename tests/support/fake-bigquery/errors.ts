const STATUS_NAMES = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  503: "UNAVAILABLE",
};

/** Thrown by a route, and sent as Google's error body. */
export class ApiError extends Error {
  constructor(status, reason, message) {
    super(message);
    this.status = status;
    const errors = reason ? [{ message, domain: "global", reason }] : undefined;
    this.body = { error: { code: status, message, errors, status: STATUS_NAMES[status] } };
  }
}

export const notFound = (what) => new ApiError(404, "notFound", `Not found: ${what}`);

export const denied = (what, permission) =>
  new ApiError(403, "accessDenied", `Access Denied: ${what}: Permission bigquery.${permission} denied`);

export const invalidQuery = (message) => new ApiError(400, "invalidQuery", message);
