# Clears a session's sandbox of an earlier run's program, and keeps the files
# that the program wrote. The arguments select source files for find(1).
cd /work || exit
if [ -f /build/uploaded ]; then
	xargs -0 rm -rf -- </build/uploaded
fi
find . -depth \( "$@" \) -exec rm -rf {} + || exit
# What a runaway loop wrote must not leave the next compiler without room.
read -r free blocks free_files <<END
$(stat -f -c '%a %b %d' .)
END
[ $((free * 2)) -ge "$blocks" ] && [ "$free_files" -ge 1000 ]
