#!/bin/sh
# Looks for a test framework inside a sandbox: find.sh FRAMEWORK TOOLCHAIN.
# It prints the framework's paths, one a line, or fails if it is not installed.

# first prints the first of its arguments that exists.
first() {
  for path; do
    [ -e "$path" ] && echo "$path" && return
  done
  return 1
}

prefix=${2%/bin/*}
case $1 in
pytest)
  "$2" -I -c 'import importlib.util as u; print(u.find_spec("pytest").origin)'
  ;;
junit)
  # An operator's own jars come first, so that they can be newer than the system's.
  for jar in /usr/local/share/java/*.jar; do first "$jar"; done
  if ! first /usr/local/share/java/junit-platform-console-standalone*.jar >/dev/null; then
    for name in junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
      junit-platform-engine junit-platform-launcher opentest4j; do
      first /usr/share/java/$name.jar /usr/share/java/*/$name.jar || exit 1
    done
  fi
  for name in apiguardian-api univocity-parsers assertj-core byte-buddy; do
    first /usr/share/java/$name.jar /usr/share/java/*/$name.jar
  done
  exit 0
  ;;
jest)
  for part in jest @babel/plugin-transform-modules-commonjs; do
    first "$prefix/lib/node_modules/$part" "/usr/local/lib/node_modules/$part" \
      "/usr/lib/node_modules/$part" "/usr/share/nodejs/$part" || exit 1
  done
  ;;
catch2)
  first /usr/local/include/catch2/catch_all.hpp /usr/local/include/catch2/catch.hpp \
    /usr/include/catch2/catch_all.hpp /usr/include/catch2/catch.hpp
  ;;
esac
