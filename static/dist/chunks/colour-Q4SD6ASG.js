/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-7DSDGXKJ.js";import"./chunk-MJGSRWRM.js";import"./chunk-AUVIBSCI.js";import"./chunk-IMEGUVZ2.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
