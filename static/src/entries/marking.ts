// The page on which one submission is marked.
import "./submission.ts";
import { byId } from "../dom.ts";
import { watchCompany } from "../marking/company.ts";
import { MarkForm } from "../marking/form.ts";
import { enableKeys } from "../marking/keys.ts";
import { enableReuse } from "../marking/reuse.ts";

const form = new MarkForm(byId<HTMLFormElement>("mark"));
enableKeys(form);
enableReuse();
watchCompany(byId("company"), form);
