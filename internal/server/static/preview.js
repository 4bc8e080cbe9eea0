// What the page shows while the owner types: line numbers, findings, the served file and verdicts.
import { $, count, element } from "./common.js";

const rules = $("#rules");
const severities = { error: "Mistake", warning: "Warning", note: "Note" };
const mostLinesShown = 2000; // keeps typing quick in a huge file

export function numberLines() {
  $("#gutter").textContent = rules.value.split("\n").map((_, i) => i + 1).join("\n");
  $("#gutter").scrollTop = rules.scrollTop;
}
rules.addEventListener("scroll", () => ($("#gutter").scrollTop = rules.scrollTop));

function selectLine(number) {
  const lines = rules.value.split("\n").slice(0, Math.max(number, 1));
  const end = lines.join("\n").length;
  rules.focus();
  rules.setSelectionRange(end - lines.at(-1).length, end);
  rules.scrollTop = (lines.length - 3) * parseFloat(getComputedStyle(rules).lineHeight);
}

function showFindings({ findings, fixable, fixedText }) {
  const faults = findings.filter((finding) => finding.severity !== "note").length;
  Object.assign($("#findings-summary"), {
    textContent: faults ? `${count(faults, "thing")} to look at` : "✓ No mistakes found",
    className: faults ? "" : "good",
  });
  Object.assign($("#fix"), { hidden: !fixable, textContent: fixable === faults && fixable === 1 ? "Fix it for me" : `Fix ${fixable} for me`, value: fixedText ?? "" });
  $("#findings").replaceChildren(...findings.map(({ severity, line, message, help }) =>
    element("li", { className: severity },
      element("button", { type: "button", onclick: () => selectLine(line) }, severities[severity] + (line ? ` on line ${line}` : "")),
      element("p", { className: "sentence" }, message),
      element("p", { className: "sentence hint" }, help ?? ""))));
}

function showFile({ robots }) {
  const own = new Set(rules.value.split("\n"));
  const lines = robots.replace(/[\r\n]+$/, "").split(/\r\n?|\n/);
  const items = lines.slice(0, mostLinesShown).map((line) => element("li", { className: line && !own.has(line) ? "added" : "" }, line));
  if (lines.length > mostLinesShown) items.push(element("li", { className: "hint" }, `… and ${count(lines.length - mostLinesShown, "more line")}`));
  $("#served").replaceChildren(...items);
}

function showVerdicts({ verdicts, urlError }) {
  Object.assign($("#test-problem"), { textContent: urlError ?? "", hidden: !urlError });
  $("#verdicts").replaceChildren(...verdicts.map(({ title, allowed, line, rule }) =>
    element("tr", {},
      element("th", { scope: "row" }, title),
      element("td", {}, element("span", { className: allowed ? "pill good" : "pill bad" }, allowed ? "Allowed" : "Blocked")),
      element("td", { className: "hint" }, line ? `Line ${line}, ${rule}` : "No rule applies"))));
}

export function showPreview(preview) {
  Object.assign($("#ai-note"), { textContent: preview.aiNote ?? "", hidden: !preview.aiNote });
  showFindings(preview);
  showFile(preview);
  showVerdicts(preview);
}
