/*! Third-party licences: licenses.txt */
var r="sparkler.draft/";function s(n){let o=r+encodeURIComponent(`${n}/`);try{let e=Object.keys(localStorage).filter(t=>t.startsWith(o)).map(t=>decodeURIComponent(t.split("/")[1]??""));if(e.length===0)return;import("./rescue-WT4NIKD7.js").then(({rescue:t})=>t(new Set(e))).catch(()=>{})}catch{}}export{r as a,s as b};
