// The page on which an exercise is written.
import { Editor } from "../author/editor.ts";
import { byId } from "../dom.ts";
import { enableTabs } from "../tabs.ts";

const editor = new Editor(byId("author"));
enableTabs(byId("part-tabs"));
byId("save").onclick = () => void editor.save();
byId("publish").onclick = () => void editor.publish();
byId("fill").onclick = () => void editor.fillOutputs();
document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
  event.preventDefault();
  if (!byId("save").hidden) byId("save").click();
});
void editor.open();
