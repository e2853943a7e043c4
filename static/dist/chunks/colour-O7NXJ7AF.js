/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-TGYYLFBH.js";import"./chunk-NVOS4CEQ.js";import"./chunk-AUVIBSCI.js";import"./chunk-IMEGUVZ2.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
