/** Requests to the HTTP API. */

/** The server understood the request and said no. The message is for the user. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {string} [body] JSON. With a body, the request is a POST.
 * @returns {Promise<any>}
 */
export async function request(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body };
  const response = await fetch(path, body === undefined ? {} : post);
  if (response.ok) return response.json();
  if (response.status < 500) throw new Refusal((await response.json()).detail);
  throw new Error(`The server answered ${response.status}.`);
}

/** @param {unknown} error Of a request. */
export const whyNot = (error) =>
  error instanceof Refusal
    ? error.message
    : "The server is out of reach, so your points stay as they are.";
