/*! Third-party licences: licenses.txt */
import{a as d}from"./chunk-L4DRORL3.js";import{l as i,n as p}from"./chunk-AUVIBSCI.js";import{a as c}from"./chunk-IMEGUVZ2.js";var s=1e5;function g(e){let r=e.querySelectorAll(".code-line:not([data-prose]) > code"),t=e.querySelector(".cell-heading");return m([...r],t?"cell.py":e.dataset.file)}async function m(e,r=""){let t=e.map(o=>o.textContent).join(`
`),a=t.length<=s&&await d(r);if(!a)return;for(let o of e)o.replaceChildren();let n=0;i(t,a.language.parser.parse(t),p,(o,l)=>e[n]?.append(l?c("span",{class:l},o):o),()=>n+1<e.length?n++:e[n]?.append(`
`))}export{g as a,m as b};
