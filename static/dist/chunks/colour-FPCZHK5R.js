/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-3WQI3HDD.js";import"./chunk-Q3BUURUW.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
