# Lists a project's folder for scan.go: the room on the disk, a line for each
# file, and a last line that says whether the list is whole.
stat -f -c '%a %b %d' .
{
	find . -mindepth 1 \( -name '.*' -o -name '*[[:cntrl:]]*' -o -name __pycache__ -o -name node_modules \) -prune \
		-o -type f -exec stat -c '%s|%A|%i %z|%n' {} + && echo whole
} | head -n 1000
