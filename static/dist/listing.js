/*! Third-party licences: licenses.txt */
import{a as o}from"./chunks/chunk-7DSDGXKJ.js";import"./chunks/chunk-MJGSRWRM.js";import"./chunks/chunk-AUVIBSCI.js";import"./chunks/chunk-IMEGUVZ2.js";import"./chunks/chunk-UB5DPSVK.js";for(let e of document.querySelectorAll("[data-file]"))o(e);
