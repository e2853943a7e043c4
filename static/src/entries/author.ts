// The page on which an exercise is written.
import { Editor } from "../author/editor.ts";
import { byId } from "../dom.ts";
import { enableTabs } from "../tabs.ts";

const root = byId("author");
const editor = new Editor(root);
enableTabs(byId("part-tabs"));
byId("save").onclick = () => void editor.save();
byId("publish").onclick = () => void editor.publish();
byId("fill").onclick = () => void editor.fillOutputs();
byId("mutate").onclick = () => void editor.mutate();
byId("find-cases").onclick = () => void editor.findCases();
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
  event.preventDefault();
  if (!byId("save").hidden) byId("save").click();
});
if (root.hasAttribute("data-editable")) {
  const tabs = new BroadcastChannel(`author/${root.dataset.course}/${root.dataset.exercise}`);
  tabs.onmessage = ({ data }) => {
    byId("twin").hidden = data === "closed";
    if (data === "opened") tabs.postMessage("here");
  };
  tabs.postMessage("opened");
  addEventListener("pagehide", () => tabs.postMessage("closed"));
}
void editor.open();
