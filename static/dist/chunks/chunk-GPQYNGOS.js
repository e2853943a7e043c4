/*! Third-party licences: licenses.txt */
import{a as p}from"./chunk-MJGSRWRM.js";import{l as i,n as l}from"./chunk-AUVIBSCI.js";import{a as c}from"./chunk-IMEGUVZ2.js";var m=1e5;function s(o){return f([...o.querySelectorAll(".code-line > code")],o.dataset.file)}async function f(o,d=""){let r=o.map(e=>e.textContent).join(`
`),n=r.length<=m&&await p(d);if(!n)return;for(let e of o)e.replaceChildren();let t=0;i(r,n.language.parser.parse(r),l,(e,a)=>o[t]?.append(a?c("span",{class:a},e):e),()=>t+1<o.length?t++:o[t]?.append(`
`))}export{s as a,f as b};
