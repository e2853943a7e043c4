/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-6GIUXNMF.js";import"./chunk-GXRSPA26.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
