# Makes Node's start-up snapshot, given Node and the flag that it will run under.
# Compiled code for every module would take longer to read than it saves, and would tie the snapshot to one memory limit.
echo '{"builder": "snapshot.js", "withoutCodeCache": true}' >config.json
"$@" --snapshot-blob out/node.blob --build-snapshot-config config.json
# Snapshots differ among Node's versions, so one is kept only if a program sees no difference.
"$1" --max-old-space-size=77 probe.js >plain 2>&1
"$1" --max-old-space-size=77 "$2" --snapshot-blob out/node.blob probe.js >fast 2>&1
cmp plain fast
{
	echo "$1"
	ldd "$1" | tr ' ' '\n' | grep libnode || true
} >inputs
