/*! Third-party licences: licenses.txt */
import{b as m}from"./chunks/chunk-KRJ2WLX7.js";m(document);
