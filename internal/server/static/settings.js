import { $, call, element, localTime } from "./common.js";
import { editedFields, edits, fill, form } from "./form.js";
import { numberLines, showPreview } from "./preview.js";

const api = `/api/sites/${$("#site").dataset.domain}`;
let site; // as it was last saved; the form holds the draft

const say = (text, tone = "") => Object.assign($("#status"), { textContent: text, className: `sentence ${tone}` });

// guarded wraps an action, so that its failure is shown and a double click runs it once.
function guarded(action) {
  let running = false;
  return async (event) => {
    event?.preventDefault();
    if (running) return;
    running = true;
    await action().catch((error) => say(error.message, "bad"));
    running = false;
  };
}

// ask shows a question, and tells whether the answer was yes. Escape and the first button say no.
function ask(title, points, yes, tone = "primary") {
  const dialog = $("#question");
  $("h2", dialog).textContent = title;
  $("ul", dialog).replaceChildren(...points.map((point) => element("li", {}, point)));
  Object.assign($("[value=yes]", dialog), { textContent: yes, className: tone });
  dialog.showModal();
  return new Promise((answer) => {
    // The close event comes a frame late, when the next key press or question may be under way.
    dialog.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      answer(event.submitter.value === "yes");
    };
    dialog.onclose = () => dialog.open || answer(false);
  });
}

// Editing

let previewTimer, latestPreview;

function draftChanged() {
  const edited = editedFields(site).length > 0;
  say(edited ? "Not saved yet" : "All changes are saved");
  $("#discard").hidden = !edited;
  $("#fix").value = ""; // it would undo what was just typed
  numberLines();
  previewSoon();
}

function previewSoon() {
  clearTimeout(previewTimer);
  latestPreview = null;
  previewTimer = setTimeout(preview, 120);
}

async function preview() {
  clearTimeout(previewTimer);
  const request = (latestPreview = call("POST", `${api}/preview?url=${encodeURIComponent($("#test-url").value)}`, edits(site)));
  try {
    const answer = await request;
    if (request === latestPreview) showPreview(answer);
  } catch (error) {
    if (request === latestPreview) say(error.message, "bad");
  }
}

async function fixRules() {
  if (!$("#fix").value) await preview();
  if (!$("#fix").value) return;
  $("#rules").value = $("#fix").value;
  $("#rules").focus();
  draftChanged();
}

function discard() {
  fill(site);
  $("#conflict").hidden = true;
  $("#review").focus();
  draftChanged();
}

// Saving

async function reviewAndSave(title = "Save these changes?") {
  const draft = { ...edits(site), version: site.version };
  if (editedFields(site).length === 0) return say("There is nothing new to save");
  try {
    const { changes, alarms } = await call("POST", `${api}/impact`, draft);
    if (!(await ask(title, changes, "Save"))) return;
    const consequence = "Search engines will stop reading those pages, and they can drop out of search results.";
    if (alarms.length && !(await ask("This hides most of your site", [...alarms, consequence], "Yes, hide it", "danger"))) return;
    await show(await call("PUT", api, draft));
    $("#conflict").hidden = true;
    say(`✓ Saved as version ${site.version}, and live now`, "good");
  } catch (error) {
    if (error.code !== "edit-conflict") throw error;
    await showConflict();
  }
}

async function showConflict() {
  const theirs = await call("GET", api);
  const mine = editedFields(site);
  $("#conflict-rules").hidden = !(mine.includes($("#rules")) && theirs.robotsText !== site.robotsText);
  $("#conflict-rules pre").textContent = theirs.robotsText;
  await show(theirs, mine);
  $("#conflict").hidden = false;
  $("#conflict").focus();
}

async function show(saved, keptFields) {
  site = saved;
  fill(site, keptFields);
  for (const [link, file] of [["#robots-link", "robots.txt"], ["#sitemap-link", "sitemap.xml"]]) {
    Object.assign($(link), { href: `${site.scheme}://${site.domain}/${file}`, textContent: `${site.names[site.domain]}/${file}` });
  }
  draftChanged();
  showTasks(site.tasks);
  await Promise.all([preview(), showVersions()]);
}

// History and activity

async function showVersions(after = "") {
  const { versions, next } = await call("GET", `${api}/versions?limit=5&after=${after}`);
  if (!after) $("#versions").replaceChildren();
  $("#versions").append(...versions.map(({ version, author, saved }) =>
    element("li", {},
      element("div", {}, element("b", {}, `Version ${version}`), element("time", {}, `${localTime(saved)}, by the ${author}`)),
      version === site.version
        ? element("span", { className: "pill good" }, "Live")
        : element("button", { ariaLabel: `Restore version ${version}`, onclick: guarded(() => restore(version)) }, "Restore"))));
  Object.assign($("#older"), { hidden: !next, onclick: guarded(() => showVersions(next)) });
}

async function restore(version) {
  if (editedFields(site).length && !(await ask("Discard your changes?", ["Restoring replaces what you have not saved."], "Discard them", "danger"))) return;
  const operatorsOnly = $("#mirrors").readOnly ? { mirrors: site.mirrors, origin: site.origin } : {};
  fill({ ...site, ...(await call("GET", `${api}/versions/${version}`)), ...operatorsOnly });
  draftChanged();
  await reviewAndSave(`Restore version ${version}?`);
}

let tasksTimer;

function showTasks(tasks) {
  const busy = ({ running, due }) => running || new Date(due) < Date.now() + 2000;
  for (const row of $("#tasks").children) {
    const task = tasks[row.dataset.task], { last } = task;
    if (busy(task)) $("p", row).replaceChildren("Working on it…");
    else if (!last) $("p", row).replaceChildren(element("span", { className: "hint" }, "Not done yet"));
    else $("p", row).replaceChildren(element("span", { className: last.failed ? "bad" : "" }, last.summary), element("time", {}, localTime(last.at)));
  }
  $("#allow-shrink").hidden = busy(tasks.crawl) || !tasks.crawl.last?.counts?.lost;
  $("#audit-link").hidden = tasks.audit.last?.failed ?? true;
  clearTimeout(tasksTimer);
  if (Object.values(tasks).some(busy)) tasksTimer = setTimeout(guarded(async () => showTasks((await call("GET", api)).tasks)), 1000);
}

// For the operator

async function makeToken() {
  if (site.hasToken && !(await ask("Replace the owner’s token?", ["Whoever uses the old one is signed out."], "Replace it"))) return;
  $("#token code").textContent = (await call("POST", `${api}/token`)).token;
  $("#token").hidden = false;
  site.hasToken = true;
}

async function deleteSite() {
  if (!(await ask(`Delete ${site.names[site.domain]}?`, ["This can’t be undone."], "Delete it", "danger"))) return;
  await call("DELETE", api);
  fill(site);
  location.assign("/");
}

await guarded(async () => {
  await show(await call("GET", api));
  form.addEventListener("input", draftChanged);
  form.addEventListener("submit", guarded(reviewAndSave));
  $("#test-url").addEventListener("input", previewSoon);
  $("#fix").addEventListener("click", guarded(fixRules));
  $("#discard").addEventListener("click", discard);
  $("#new-token")?.addEventListener("click", guarded(makeToken));
  $("#delete")?.addEventListener("click", guarded(deleteSite));
  for (const button of document.querySelectorAll("#tasks button")) {
    button.addEventListener("click", guarded(async () => showTasks((await call("POST", `${api}/tasks/${button.value}`)).tasks)));
  }
  addEventListener("beforeunload", (event) => editedFields(site).length && event.preventDefault());
  form.inert = false;
})();
