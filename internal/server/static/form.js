// The settings form, read and written in the API's shape. A field's name is its path in the JSON.
import { $ } from "./common.js";

export const form = $("#settings");
const fields = [...form.elements].filter((field) => field.name);

// asShown returns a setting as its field holds it. A text area turns every line end into \n.
function asShown(field, settings) {
  const value = field.name.split(".").reduce((within, key) => within[key], settings);
  if (field.type === "checkbox") return value;
  return (Array.isArray(value) ? value.map((name) => settings.names?.[name] ?? name).join("\n") : value).replace(/\r\n?/g, "\n");
}

const property = (field) => (field.type === "checkbox" ? "checked" : "value");

export const editedFields = (settings) => fields.filter((field) => field[property(field)] !== asShown(field, settings));

export function fill(settings, except = []) {
  for (const field of fields) {
    if (!except.includes(field)) field[property(field)] = asShown(field, settings);
  }
}

// edits returns only what differs from the settings, so that the rest keeps its exact bytes.
export function edits(settings) {
  const changed = {};
  for (const field of editedFields(settings)) {
    const [key, inner] = field.name.split(".");
    let value = field[property(field)];
    if ("list" in field.dataset) value = value.split("\n").map((line) => line.trim()).filter(Boolean);
    changed[key] = inner ? { ...changed[key], [inner]: value } : value;
  }
  return changed;
}
