# Clears a session's sandbox of an earlier run's program, and keeps the files
# that the program wrote. The arguments select source files for find(1).
cd /work || exit
if [ -f /build/uploaded ]; then
	xargs -0 rm -rf -- </build/uploaded
fi
find . -depth \( "$@" \) -exec rm -rf {} +
