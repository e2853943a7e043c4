# Runs a command in a folder. What the command leaves running would end with
# this script, so the script then reports the exit status and stays.
# The arguments are the mark of reports.go, the folder and the command.
mark=$1
cd -- "$2" || exit 1
shift 2
if [ "$1" = bash ] && ! command -v bash >/dev/null; then
	shift
	set -- sh "$@"
fi
(exec "$@")
status=$?
others() { kill -s 0 -- -1 2>/dev/null; }
if others; then
	printf '\036%s^.{"exit":%d}\n' "$mark" "$status"
	printf '\036%s^.{"exit":%d}\n' "$mark" "$status" >&2
	while others; do sleep 1; done
fi
exit "$status"
