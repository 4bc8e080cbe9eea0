import { $, call, localTime } from "./common.js";

for (const time of document.querySelectorAll("time")) time.textContent = localTime(time.dateTime);

$("#add-site").addEventListener("submit", async (event) => {
  event.preventDefault();
  // People paste the address from their browser.
  const [, scheme, domain] = event.target.domain.value.trim().match(/^(?:(https?):\/\/)?(.*?)\/?$/i);
  try {
    const site = await call("PUT", `/api/sites/${encodeURIComponent(domain)}`, { version: 0, scheme: scheme?.toLowerCase() });
    location.assign(`/sites/${site.domain}`);
  } catch (error) {
    Object.assign($("#problem"), { textContent: error.message, hidden: false });
  }
});
