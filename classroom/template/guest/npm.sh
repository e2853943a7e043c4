# Installs packages where both require and import find them from any folder.
# The arguments are Node's program, and then the packages.
case $1 in /*) PATH=${1%/*}:$PATH ;; esac
shift
if ! command -v npm >/dev/null; then
	echo "There is no npm. The operator can add it: on Debian and Ubuntu, the package is npm." >&2
	exit 127
fi
set -e
# npm takes no / for its prefix.
mkdir -p /opt/npm
npm install --prefix /opt/npm --no-audit --no-fund --no-update-notifier -- "$@"
ln -sT opt/npm/node_modules /node_modules
