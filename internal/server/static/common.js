export const $ = (selector, within = document) => within.querySelector(selector);

// Children are appended as text or as nodes, never as HTML.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const localTime = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

// call uses the API as whoever is signed in. It throws an error that a person can read.
export async function call(method, path, body) {
  const response = await fetch(path, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" } })
    .catch(() => { throw new Error("The server can’t be reached. Check your connection, and try again."); });
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab, and your changes here will be kept.");
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}. Try again.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { code: answer.code });
  return answer;
}
