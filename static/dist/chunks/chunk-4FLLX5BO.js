/*! Third-party licences: licenses.txt */
import{a as e}from"./chunk-IMEGUVZ2.js";var n;function o(t){n=t}function r(t){if(!n||!t.steppable)return!1;let s=e("button",{type:"button",class:"button small"},"Step through this test");return s.onclick=()=>n?.(t.name,t.search&&(t.call??t.input)),e("p",{},s)}export{o as a,r as b};
