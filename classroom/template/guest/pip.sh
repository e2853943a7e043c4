# Installs packages for a Python. The arguments are its program, and then the packages.
python=$1
shift
export PIP_BREAK_SYSTEM_PACKAGES=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_INPUT=1 PIP_NO_WARN_SCRIPT_LOCATION=0
if ! "$python" -c 'import pip' 2>/dev/null && ! "$python" -m ensurepip >/dev/null 2>&1; then
	echo "$python has no pip. The operator can add it: on Debian and Ubuntu, the package is python3-pip." >&2
	exit 127
fi
exec "$python" -m pip install --progress-bar off -- "$@"
