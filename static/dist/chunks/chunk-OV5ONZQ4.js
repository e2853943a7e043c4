/*! Third-party licences: licenses.txt */
import{a as e}from"./chunk-IMEGUVZ2.js";var s;function r(t){s=t}function i(t){if(!s||!t.steppable)return!1;let o=e("button",{type:"button",class:"button small"},"Step through this test");return o.onclick=()=>s?.(t.name),e("p",{},o)}export{r as a,i as b};
