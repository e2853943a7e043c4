// Lists the time zones for a course's form, and offers the browser's own.
import { byId, h } from "../dom.ts";

const field = byId<HTMLInputElement>("time_zone");
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The place with spaces, which is how people search for it, and the zone's everyday name. */
function describe(timeZone: string): string {
  const parts = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longGeneric" });
  const name = parts.formatToParts().find((part) => part.type === "timeZoneName")?.value;
  return `${timeZone.split("/").at(-1)?.replaceAll("_", " ")} · ${name}`;
}

const zones = new Set([own, "UTC", ...Intl.supportedValuesOf("timeZone")]);
byId("zones").append(...[...zones].map((zone) => h("option", { value: zone }, describe(zone))));

const suggestion = byId("zone-suggestion");
const offer = () => {
  suggestion.hidden = field.value === own;
};
suggestion.querySelector("button")?.append(`Use this browser's zone, ${own}`);
suggestion.querySelector("button")?.addEventListener("click", () => {
  field.value = own;
  field.focus();
  offer();
});
field.addEventListener("input", offer);
offer();
