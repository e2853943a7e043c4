# Starts a template's command, and ends once that is ready. The command goes on.
# The arguments are the command, the kind of check and what it checks.
kind=$2 target=$3
sh -c "$1" &
started=$!

listens() {
	for table in /proc/self/net/tcp /proc/self/net/tcp6; do
		[ -r $table ] && while read -r _ address _ state _; do
			[ "$state" = 0A ] && [ $((0x${address##*:})) -eq "$target" ] && return 0
		done <$table
	done
	return 1
}

runs() {
	for process in /proc/[0-9]*; do
		read -r name <"$process/comm" && [ "$name" = "$(printf %.15s "$target")" ] && return 0
	done
	return 1
}

answers() {
	curl -fs -o /dev/null --url "$target" || wget -qO /dev/null -- "$target" ||
		python3 -c 'import sys, urllib.request; urllib.request.urlopen(sys.argv[1])' "$target" ||
		node -e 'fetch(process.argv[1]).then((answer) => process.exit(answer.ok ? 0 : 1))' -- "$target"
}

ready() {
	case $kind in
	port) listens ;;
	process) runs ;;
	url) answers ;;
	file) [ -e "$target" ] ;;
	command) sh -c "$target" ;;
	esac
}

until ready >/dev/null 2>&1; do
	if [ -n "$started" ] && ! kill -s 0 "$started" 2>/dev/null; then
		wait "$started" || exit
		started=
	fi
	sleep 0.1 2>/dev/null
done
