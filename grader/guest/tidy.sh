# Clears a session's sandbox of an earlier run's program, and keeps the files
# that the program wrote. The arguments select source files for find(1).
# It prints the data files, which no process can remove.
cd /work || exit
if [ -f /build/uploaded ]; then
	xargs -0 rm -rf -- </build/uploaded
fi
find . -depth \( "$@" \) -exec rm -rf {} +
find /build -mindepth 1 -delete || exit
find /data -type f -print0
