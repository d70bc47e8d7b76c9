import { ApiError } from "./errors.ts";

// A fault is a function `(call, answer, response)`, for `fake.inject`. `answer()` gives the true body.
// It returns the body to send, throws an `ApiError`, or returns nothing and deals with `response` itself.

export const status =
  (code, reason = undefined, message = "Injected fault") =>
  () => {
    throw new ApiError(code, reason, message);
  };

export const hang = () => {};

export const hangUp = (_call, _answer, response) => void response.destroy();

export const hangMidBody = (_call, answer, response) => {
  response.writeHead(200, { "content-type": "application/json; charset=UTF-8" });
  response.write(JSON.stringify(answer()).slice(0, 20));
};

/** As a proxy or load balancer would answer. */
export const htmlPage = (code) => (_call, _answer, response) => {
  response.writeHead(code, { "content-type": "text/html" }).end("<html><body>Something else</body></html>");
};

export const halfOfTheJson = (_call, answer, response) => {
  const json = JSON.stringify(answer());
  response.writeHead(200, { "content-type": "application/json" }).end(json.slice(0, json.length / 2));
};

/** Sends the true body with some of its keys replaced. */
export const altered = (changesTo) => (call, answer) => {
  const body = answer();
  return { ...body, ...changesTo(body, call) };
};
