// The Java REPL inside a sandbox, on jshell's engine. interpreter.go describes the protocol.
package sparkler;

import java.io.*;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.*;
import jdk.jshell.*;

public class Repl {
    static final Pattern ESCAPE = Pattern.compile("\\\\(u....|.)");
    /** Copies, so that code which redirects the streams is still heard from. */
    static final PrintStream OUT = System.out, ERR = System.err;
    static final JShell SHELL = JShell.builder().executionEngine("local").build();
    static final BlockingDeque<Integer> TYPED = new LinkedBlockingDeque<>();
    static volatile boolean interrupted;

    public static void main(String[] args) throws Exception {
        String token = args[0];
        BlockingQueue<String> entries = new LinkedBlockingQueue<>();
        BufferedReader stdin = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        new Thread(() -> sort(stdin, token, entries)).start();
        System.setIn(new Keyboard());
        onInterrupt();
        for (String name : "io math nio.file util util.function util.regex util.stream".split(" ")) {
            SHELL.eval("import java." + name + ".*;");
        }
        while (true) {
            String code = entries.take();
            interrupted = false;
            mark(OUT, token + "S");
            boolean succeeded = execute(code);
            if (interrupted) ERR.println("Interrupted");
            for (PrintStream stream : List.of(OUT, ERR)) mark(stream, token + (succeeded ? "Y" : "N"));
        }
    }

    static void mark(PrintStream stream, String mark) {
        stream.print("\u001e" + mark);
        stream.flush();
    }

    /** Tells entries from the input that is typed for them. */
    static void sort(BufferedReader stdin, String token, BlockingQueue<String> entries) {
        stdin.lines().forEach(line -> {
            int at = line.indexOf(token);
            if (at < 0) {
                for (byte b : (line + "\n").getBytes(StandardCharsets.UTF_8)) TYPED.add(b & 0xff);
                return;
            }
            TYPED.clear();
            entries.add(unquote(line.substring(at + token.length())));
        });
        System.exit(0);
    }

    static String unquote(String json) {
        return ESCAPE.matcher(json.substring(1, json.length() - 1)).replaceAll(match -> {
            String code = match.group(1);
            int known = "bfnrt".indexOf(code);
            char c = code.length() > 1 ? (char) Integer.parseInt(code.substring(1), 16)
                : known >= 0 ? "\b\f\n\r\t".charAt(known) : code.charAt(0);
            return Matcher.quoteReplacement(String.valueOf(c));
        });
    }

    /** By reflection, since naming the class makes the compiler print a warning. */
    static void onInterrupt() throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal"), handler = Class.forName("sun.misc.SignalHandler");
        Object stop = Proxy.newProxyInstance(handler.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
            interrupted = true;
            TYPED.addFirst(-1);
            SHELL.stop();
            return null;
        });
        signal.getMethod("handle", signal, handler).invoke(null, signal.getConstructor(String.class).newInstance("INT"), stop);
    }

    /** Runs each snippet of an entry, and prints the value of the last if it is an expression. */
    static boolean execute(String code) {
        String value = null;
        while (!code.isBlank() && !interrupted) {
            SourceCodeAnalysis.CompletionInfo part = SHELL.sourceCodeAnalysis().analyzeCompletion(code);
            boolean whole = part.completeness().isComplete();
            if (part.completeness() == SourceCodeAnalysis.Completeness.EMPTY) break;
            for (SnippetEvent event : SHELL.eval(whole ? part.source() : code)) {
                if (event.causeSnippet() != null) continue;
                if (!succeeded(event)) return false;
                Snippet.SubKind kind = event.snippet().subKind();
                boolean shown = kind == Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND || kind == Snippet.SubKind.VAR_VALUE_SUBKIND;
                value = shown ? event.value() : null;
            }
            code = whole ? part.remaining() : "";
        }
        if (value != null && !value.isEmpty() && !interrupted) OUT.println(value);
        return !interrupted;
    }

    static boolean succeeded(SnippetEvent event) {
        if (event.status() == Snippet.Status.REJECTED) {
            SHELL.diagnostics(event.snippet()).forEach(found -> ERR.println("error: " + found.getMessage(Locale.ROOT)));
        } else if (event.exception() instanceof EvalException) {
            EvalException thrown = (EvalException) event.exception();
            ERR.println(thrown.getExceptionClassName() + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage()));
        } else if (event.exception() != null) {
            ERR.println("error: " + event.exception().getMessage());
        } else {
            return true;
        }
        return false;
    }

    /** What code reads as System.in. A read returns what has been typed, and waits for no more. */
    static class Keyboard extends InputStream {
        @Override
        public int read() throws IOException {
            try {
                return TYPED.take();
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            int n = 0;
            for (int b = 0; n < most && b != '\n'; into[from + n++] = (byte) b) {
                if ((b = read()) < 0) return n > 0 ? n : -1;
            }
            return n;
        }
    }
}
