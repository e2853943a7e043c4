# Makes Node's start-up snapshot, given its command with the flags that it will run under.
# Output goes through a pipe, as a program's does.
"$@" --snapshot-blob out/node.blob --build-snapshot snapshot.js | cat
# Snapshots differ among Node's versions, so one is kept only if a program sees no difference.
"$1" "$2" probe.js >plain 2>&1
"$@" --snapshot-blob out/node.blob probe.js >fast 2>&1
cmp plain fast
{
	echo "$1"
	ldd "$1" | tr ' ' '\n' | grep libnode || true
} >inputs
