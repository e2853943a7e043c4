// The wall of a live class: the list of what is on it.
import { byId } from "../dom.ts";
import { enableTabs } from "../tabs.ts";
import { Choice } from "../wall/choice.ts";
import { enableComparing } from "../wall/compare.ts";
import { Grid } from "../wall/grid.ts";
import { showGroups, showHints } from "../wall/groups.ts";
import { showClass, showFigures } from "../wall/head.ts";
import { showQueue } from "../wall/help.ts";
import { enableLead } from "../wall/lead.ts";
import { enablePresenting } from "../wall/present.ts";
import { Projector } from "../wall/projector.ts";
import { stepIn } from "../wall/step.ts";
import { StudentDialog } from "../wall/student.ts";
import { Terminal } from "../wall/terminal.ts";
import { Wall } from "../wall/wall.ts";

const wall = new Wall();
const projector = new Projector(wall);
const terminal = new Terminal(wall);
const dialog = new StudentDialog(wall, stepIn(wall, terminal, projector));
const grid = new Grid(wall, (student) => dialog.open(student));
const choice = new Choice(wall, grid);
showClass(wall);
showFigures(wall);

showGroups(wall, choice);
showQueue(wall, projector, dialog);
showHints(wall);
enableTabs(byId("side-tabs"));

enablePresenting(wall, terminal, projector);
enableComparing(wall, projector);
enableLead(wall);
projector.enable(grid, choice);
