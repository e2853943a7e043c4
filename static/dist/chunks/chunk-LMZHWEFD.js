/*! Third-party licences: licenses.txt */
import{a as r}from"./chunk-KV44URMT.js";import{c as e}from"./chunk-IMEGUVZ2.js";var{exercise:n="",course:s}=e("main").dataset,a=new r(`/ws/exercises/${encodeURIComponent(n)}/live?course=${s}`);function c(t){return`/exercises/${encodeURIComponent(t)}?course=${s}`}export{a,c as b};
