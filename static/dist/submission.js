/*! Third-party licences: licenses.txt */
import{a as d,c as i,f as m,q as s}from"./chunks/chunk-5W4VLPB5.js";import"./chunks/chunk-KRJ2WLX7.js";import{l as n,n as l}from"./chunks/chunk-AUVIBSCI.js";var p=1e5;async function f(o){let e=o.textContent??"",t=e.length<=p&&await m(o.dataset.file??"");t&&(o.replaceChildren(),n(e,t.language.parser.parse(e),l,(r,a)=>o.append(a?d("span",{class:a},r):r),()=>o.append(`
`)))}var c=i("result");s(c,{id:Number(c.dataset.submission)});for(let o of document.querySelectorAll("[data-file]"))f(o);
