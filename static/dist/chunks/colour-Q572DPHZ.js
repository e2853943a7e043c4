/*! Third-party licences: licenses.txt */
import{a,b}from"./chunk-AWD27X2O.js";import"./chunk-PMORIINL.js";import"./chunk-AUVIBSCI.js";import"./chunk-VCJYGAPM.js";import"./chunk-UB5DPSVK.js";export{a as colour,b as colourLines};
