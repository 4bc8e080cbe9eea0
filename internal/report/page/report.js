"use strict";

// A group draws this many findings at first, and this many more at each request.
const firstRows = 10;
const moreRows = 200;

const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");

const groups = [...document.querySelectorAll("#findings details")].map((element) => ({
  ...element.dataset,
  element,
  title: element.querySelector(".title").textContent,
  count: element.querySelector("summary b"),
  list: element.querySelector("ul"),
  more: element.querySelector("button"),
  rows: [],
  matches: [],
}));

// readable shows a URL's Chinese or Russian letters as letters, and leaves all other escapes.
function readable(text) {
  return text.replace(/(?:%[89a-f][0-9a-f])+/gi, (escapes) => {
    try {
      const letters = decodeURIComponent(escapes);
      return /[\p{C}\p{Z}]/u.test(letters) ? escapes : letters;
    } catch {
      return escapes;
    }
  });
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function drawPlace(group, row) {
  const ofURL = row.u && (group.code.startsWith("site/") || !row.f);
  const target = ofURL ? row.u : row.f ?? "";
  const text = readable(ofURL ? target : [target, row.l, row.c].filter(Boolean).join(":"));
  if (!/^https?:\/\//.test(target)) return element("span", "place", text);
  return Object.assign(element("a", "place", text), { href: target, target: "_blank" });
}

function drawRow(group, row) {
  const item = element("li", "", drawPlace(group, row), element("p", "", readable(row.m)));
  if (row.x) item.append(element("pre", "", row.x[0], element("mark", "", row.x[1]), row.x[2]));
  if (row.r) item.append(element("p", "repeats", readable(row.r)));
  if (row.h) item.append(element("p", "help", row.h));
  return item;
}

function drawMore(group, count) {
  const drawn = group.list.childElementCount;
  group.list.append(...group.matches.slice(drawn, drawn + count).map((row) => drawRow(group, row)));
  const left = group.matches.length - group.list.childElementCount;
  group.more.hidden = left === 0;
  group.more.textContent = left > moreRows ? `Show ${moreRows} more of ${number(left)}` : `Show ${left} more`;
}

// searchText is made on the first search, so that opening the page doesn't wait for it.
function searchText(row) {
  if (row.text === undefined) {
    const text = [row.u, row.f, row.m, row.e, row.x?.join(""), row.r].join("\n");
    row.text = (text.includes("%") ? `${text}\n${readable(text)}` : text).toLowerCase();
  }
  return row.text;
}

function matching(group, words) {
  if (!byId("filter").elements[group.severity].checked) return [];
  const heading = `${group.code} ${group.title}`.toLowerCase();
  const wanted = words.filter((word) => !heading.includes(word));
  return group.rows.filter((row) => wanted.every((word) => searchText(row).includes(word)));
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const ofAll = (some, all) => (some === all ? number(all) : `${number(some)} of ${number(all)}`);
  let shown = 0, total = 0;
  for (const group of groups) {
    group.matches = matching(group, words);
    shown += group.matches.length;
    total += group.rows.length;
    group.element.hidden = group.matches.length === 0;
    group.element.open ||= words.length > 0;
    group.count.textContent = ofAll(group.matches.length, group.rows.length);
    group.list.replaceChildren();
    drawMore(group, firstRows);
  }
  byId("shown").textContent = ofAll(shown, total);
}

// csvCell quotes a value, and keeps a spreadsheet from running it as a formula.
function csvCell(value) {
  const text = String(value ?? "").replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function saveCSV() {
  const lines = ["\ufeffseverity,code,url,file,line,column,engines,message,repeats,help\r\n"]; // Excel needs the mark
  for (const { severity, code, help, matches } of groups) {
    for (const row of matches) {
      const cells = [severity, code, row.u, row.f, row.l, row.c, row.e, row.m, row.r, row.h ?? help];
      lines.push(`${cells.map(csvCell).join(",")}\r\n`);
    }
  }
  const href = URL.createObjectURL(new Blob([lines.join("")], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "signpost-findings.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function reveal(group) {
  if (group.element.hidden) {
    byId("filter").reset();
    filter();
  }
  group.element.open = true;
}

if (groups.length > 0) {
  for (const line of byId("rows").textContent.trimEnd().split("\n")) {
    const row = JSON.parse(line);
    groups[row.g].rows.push(row);
  }
  for (const group of groups) {
    group.element.open = group.severity === groups[0].severity;
    group.more.addEventListener("click", () => drawMore(group, moreRows));
    document.querySelector(`.causes a[href="#${group.element.id}"]`)?.addEventListener("click", () => reveal(group));
  }
  byId("filter").addEventListener("input", filter);
  byId("filter").addEventListener("submit", (event) => event.preventDefault());
  byId("save").addEventListener("click", saveCSV);
  filter();
}
