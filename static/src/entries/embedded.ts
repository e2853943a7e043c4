// The frame that another site's page shows.
import { reportSize } from "../embed/host.ts";
import { startWork } from "../embed/work.ts";

const root = document.getElementById("embed");
if (root) startWork(root);
reportSize();
