/** The classroom's front page: join a room, or sign in and open one. */

import { Refusal, request, withSecret } from "../api.js";
import { byId, inputById, make, setText } from "../dom.js";
import { randomId, recall, remember, spaced } from "./identity.js";

/** @type {(line: string, work: () => Promise<void>) => (event?: Event) => Promise<void>} */
const attempt = (line, work) => async (event) => {
  event?.preventDefault();
  setText(byId(line), "");
  try {
    await work();
  } catch (error) {
    setText(
      byId(line),
      error instanceof Refusal ? error.message : "The server is out of reach. Try again.",
    );
  }
};

/** @type {(code: string, key: string) => void} */
function lead(code, key) {
  remember("host", code, key);
  location.assign(`room?host=${code}`);
}

/** @param {string} secret */
async function signIn(secret) {
  remember("sign-in", "", null);
  /** @type {{token: string, rooms: {code: string, key: string, members: number, touched: number}[]}} */
  const { token, rooms } = await (await withSecret("POST", "api/host", secret)).json();
  remember("sign-in", "", token);
  byId("sign-in").hidden = true;
  byId("signed-in").hidden = false;
  byId("rooms").replaceChildren(
    ...rooms.map(({ code, key, members, touched }) => {
      const about = `${members} joined, last used ${new Date(1000 * touched).toLocaleDateString()}`;
      return make(
        "button",
        { className: "action", onclick: () => lead(code, key) },
        make("b", {}, spaced(code)),
        about,
      );
    }),
  );
}

let invite = "";
function readAddress() {
  const fragment = location.hash.slice(1);
  const host = fragment.startsWith("host=") ? fragment.slice(5) : recall("sign-in");
  if (fragment.startsWith("host=")) history.replaceState(null, "", location.pathname);
  else if (fragment) {
    [inputById("code").value, invite = ""] = fragment.split(".");
    if (recall("join", inputById("code").value))
      location.replace(`room?join=${inputById("code").value}`);
    byId("nickname").focus();
  }
  if (host) attempt("host-fault", () => signIn(host))();
}
addEventListener("hashchange", readAddress);
readAddress();

let token = randomId(18);
byId("join").onsubmit = attempt("join-fault", async () => {
  const code = inputById("code")
    .value.toUpperCase()
    .replace(/[^A-Z0-9]/g, "");
  token = recall("join", code) ?? token;
  await request(
    "api/rooms/join",
    JSON.stringify({ code, nickname: inputById("nickname").value, token, invite }),
  );
  remember("join", code, token);
  location.assign(`room?join=${code}`);
});
byId("sign-in").onsubmit = attempt("host-fault", () => signIn(inputById("password").value));
byId("open-room").onclick = attempt("host-fault", async () => {
  const { code, key } = await (
    await withSecret("POST", "api/rooms", recall("sign-in") ?? "")
  ).json();
  lead(code, key);
});
byId("sign-out").onclick = () => {
  for (const name of Object.keys(localStorage)) {
    if (/^boundary-lab\.(host|sign-in)\./.test(name)) localStorage.removeItem(name);
  }
  location.reload();
};
