# Builds the warm compiler, and archives the classes that javac loads, given the JDK's bin folder.
bin=$1
home=$(dirname "$(dirname "$(readlink -f "$bin/java")")")
"$bin/javac" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:DumpLoadedClassList=loaded \
	-encoding UTF-8 -g -proc:none -cp out -d out Compiler.java Usual.java
rm out/Usual*.class
cp Usual.java Small.java out
cat "$home/lib/classlist" loaded | sed -e '/ source: /d' -e 's/ id: .*//' | awk '!seen[$0]++' >list
# Only G1 can archive the objects that a JVM starts with, which newer JVMs then load under any collector.
"$bin/java" -XX:+UseG1GC -XX:ActiveProcessorCount=2 -Xmx128m -Xshare:dump -XX:SharedClassListFile=list -XX:SharedArchiveFile=out/classes.jsa
"$bin/java" -XX:+UseSerialGC -Xshare:on -XX:SharedArchiveFile=out/classes.jsa -version
printf '%s\n' "$bin/java" "$home/lib/modules" "$home/lib/server/libjvm.so" >inputs
