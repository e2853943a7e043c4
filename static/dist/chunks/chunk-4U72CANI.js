/*! Third-party licences: licenses.txt */
var n=new Map,o=[];function s(t,e){n.set(t,e)}function i(t){o.push(t)}var r={sequences:n,starts:o};export{s as a,i as b,r as c};
