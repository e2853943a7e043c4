# Reads the premade files in a folder, given that and the memory that a compiler may need.
cd "$1" 2>/dev/null || exit 0
if [ $(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE))) -ge "$2" ]; then
	set -- javascript-* java-* cpp-plain-all-* cpp-plain-iostream-*
else
	set -- javascript-*
fi
find "$@" -type f -exec cat {} + >/dev/null
