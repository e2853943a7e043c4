// The wall of a live class: the list of what is on it.
import { byId } from "../dom.ts";
import { enableTabs } from "../tabs.ts";
import { Choice } from "../wall/choice.ts";
import { Grid } from "../wall/grid.ts";
import { showGroups, showHints } from "../wall/groups.ts";
import { showClass, showFigures } from "../wall/head.ts";
import { look } from "../wall/look.ts";
import { StudentDialog } from "../wall/student.ts";
import { Wall } from "../wall/wall.ts";

const wall = new Wall();
const dialog = new StudentDialog(wall, look);
const grid = new Grid(wall, (student) => dialog.open(student));
const choice = new Choice(wall, grid);
showClass(wall);
showFigures(wall);

showGroups(wall, choice);
showHints(wall);
enableTabs(byId("side-tabs"));
