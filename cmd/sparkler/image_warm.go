package main

import "sparkler/grader"

// imageWarmers use each of the image's toolchains once, so that a microVM's
// first program finds their files in memory instead of on a compressed disk.
var imageWarmers = [][]string{
	{"python3", "-c", "import code, collections, json, math, random, re, traceback"},
	{"node", "-e", "console.log(typeof require('readline'), typeof require('repl'))"},
	{"sh", "-c", `echo '#include <stdio.h>' >a.c && echo 'int main() {}' >>a.c && gcc -O2 a.c -lm && stdbuf -oL ./a.out`},
	{"sh", "-c", `echo '#include <iostream>' >a.cpp && echo 'int main() { std::cout << 1; }' >>a.cpp && g++ -O2 a.cpp && ./a.out`},
	{"sh", "-c", `echo 'class A { public static void main(String[] a) { System.out.println("" + new java.util.Scanner(System.in)); } }' >A.java &&
		javac -J-XX:TieredStopAtLevel=1 A.java && java A`},
	grader.ImageWarmer(),
}
