# Writes a helper's source, given as a path and a text, and runs the command that follows.
printf %s "$2" >"$1.$$" && mv -f "$1.$$" "$1" || exit
shift 2
exec "$@"
