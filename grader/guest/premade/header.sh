# Precompiles a header, given its name and then the compiler's command.
header=$1
shift
mkdir -p "out/$(dirname "$header")"
if [ -f "$header" ]; then
	cp "$header" "out/$header"
	cp "$header" source.h
else
	# The compiler opens this when the header is included again, or cannot use the precompiled one.
	echo "#include_next <$header>" >"out/$header"
	echo "#include <$header>" >source.h
fi
"$@" -x c++-header source.h -MD -MF rule -o "out/$header.gch"
{
	echo "$1"
	"$1" -print-prog-name=cc1plus
	tr ' ' '\n' <rule
} >inputs
