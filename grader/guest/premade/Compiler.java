import java.io.*;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/** A javac that starts and rehearses ahead of need, and then compiles once. Its argument is the folder of the sources to rehearse on. */
public class Compiler {
    public static void main(String[] args) throws Exception {
        rehearse(args[0] + "/Usual.java", args[0] + "/Small.java");
        String[] command;
        try (InputStream message = new BufferedInputStream(new FileInputStream(descriptor(3))); OutputStream answer = new FileOutputStream(descriptor(4))) {
            answer.write(1);
            command = new String(message.readAllBytes(), StandardCharsets.UTF_8).split("\0");
            answer.write(1);
        }
        int status = com.sun.tools.javac.Main.compile(command);
        System.out.flush();
        System.err.flush();
        Runtime.getRuntime().halt(status);
    }

    /** Goes through every phase, and then through the command line's own code, and writes no file. */
    static void rehearse(String usual, String small) throws IOException {
        List<String> options = new ArrayList<>(List.of("-encoding", "UTF-8", "-g", "-proc:none", "-cp", "/build/classes"));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        for (String source : List.of(usual, small, small, small)) {
            try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
                if (!javac.getTask(Writer.nullWriter(), new Discarding(files), null, options, null, files.getJavaFileObjects(source)).call()) {
                    System.exit(1);
                }
            }
        }
        Collections.addAll(options, "--should-stop=ifNoError=FLOW", "--should-stop=ifError=FLOW", small);
        com.sun.tools.javac.Main.compile(options.toArray(new String[0]), new PrintWriter(Writer.nullWriter()));
        System.gc();
    }

    static class Discarding extends ForwardingJavaFileManager<JavaFileManager> {
        Discarding(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(sibling.toUri(), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return OutputStream.nullOutputStream();
                }
            };
        }
    }

    static FileDescriptor descriptor(int number) throws ReflectiveOperationException {
        Constructor<FileDescriptor> constructor = FileDescriptor.class.getDeclaredConstructor(int.class);
        constructor.setAccessible(true);
        return constructor.newInstance(number);
    }
}
