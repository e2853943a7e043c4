/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-VCN2MBTJ.js";import"./chunk-KLNPEMNW.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
