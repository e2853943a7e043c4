/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-BEHUZ3W7.js";import"./chunk-YEB665VW.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
