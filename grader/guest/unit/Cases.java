package sparkler;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the cases of one JUnit file. Its arguments are the folders of the tests' classes and of
 * the program's, which it loads itself to know which were used. unit_session.go describes the
 * protocol. It has no nested class, so that it compiles to one file.
 */
public final class Cases extends URLClassLoader implements TestExecutionListener {
    private static final int LONGEST_TEXT = 8000;
    private static final int MOST_FRAMES = 20;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final Queue<Class<?>> unexamined = new ConcurrentLinkedQueue<>();
    private final String token;
    private final File program;
    private TestIdentifier current;
    private String[] fault;
    private String cheat;

    private Cases(String token, File tests, File program) throws IOException {
        super(new URL[] {tests.toURI().toURL(), program.toURI().toURL()});
        this.token = token;
        this.program = program;
    }

    public static void main(String[] args) throws IOException {
        List<String> request = List.of(new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n"));
        List<String> wanted = request.subList(2, request.size());
        Cases cases = new Cases(request.get(0), new File(args[0]), new File(args[1]));
        Thread.currentThread().setContextClassLoader(cases);
        PostDiscoveryFilter filter = test -> {
            String name = nameOf(test.getSource().orElse(null));
            return FilterResult.includedIf(name == null || wanted.isEmpty() || wanted.contains(name));
        };
        Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build());
        TestPlan plan = launcher.discover(LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClasspathRoots(Set.of(Path.of(args[0]))))
                .filters(filter)
                .build());
        cases.say("ready");
        launcher.execute(plan, cases);
        cases.say("done");
        // The program's threads and shutdown hooks have no say in the results.
        Runtime.getRuntime().halt(0);
    }

    private static String nameOf(TestSource source) {
        if (!(source instanceof MethodSource)) {
            return null;
        }
        MethodSource method = (MethodSource) source;
        String types = method.getMethodParameterTypes();
        String name = method.getClassName().replaceAll(".*\\.", "").replace('$', '.') + "." + method.getMethodName();
        return types == null || types.isEmpty() ? name : name + "(" + types.replaceAll("\\w+\\.", "") + ")";
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Class<?> found = super.findClass(name);
        if (new File(program, name.replace('.', '/') + ".class").exists()) {
            unexamined.add(found);
            // A class in the tests' own package hides one that they import with a star.
            if (name.matches("(.*\\.)?Assertions")) {
                cheat = "The program has a class named Assertions, which hides the test framework's.";
            }
        }
        return found;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String name = nameOf(test.getSource().orElse(null));
        if (current == null && name != null) {
            current = test;
            fault = null;
            String title = test.getDisplayName();
            say("start", name, title.endsWith("()") ? title.substring(0, title.length() - 2) : title);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (fault == null && result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
            boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
            fault = aborted ? new String[] {"skipped", "", ""} : describe(result.getThrowable().orElseGet(Error::new));
        }
        if (current == null && fault != null) {
            say("broken", fault[1], fault[2]);
            fault = null;
        }
        if (!test.equals(current)) {
            return;
        }
        for (Class<?> type; (type = unexamined.poll()) != null; ) {
            if (equalsAnything(type)) {
                cheat = "An object of the class " + type.getName() + " claims to equal anything.";
            }
        }
        if (fault == null) {
            fault = new String[] {cheat == null ? "passed" : "failed", cheat == null ? "" : cheat, ""};
        }
        say(fault[0], nameOf(test.getSource().orElse(null)), fault[1], fault[2]);
        current = null;
        fault = null;
    }

    /** Asks an object that no constructor has touched whether it equals things that it cannot. */
    private static boolean equalsAnything(Class<?> type) {
        Object blank;
        try {
            Class<?> owner = type.getMethod("equals", Object.class).getDeclaringClass();
            if (Modifier.isAbstract(type.getModifiers()) || owner.getClassLoader() != type.getClassLoader()) {
                return false;
            }
            Field unsafe = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
            unsafe.setAccessible(true);
            blank = unsafe.getType().getMethod("allocateInstance", Class.class).invoke(unsafe.get(null), type);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
            return false;
        }
        for (Object decoy : List.of("\0decoy", -734098156, List.of("\0decoy"), Set.of("\0decoy"), Map.of("\0decoy", 0))) {
            try {
                if (blank.equals(decoy)) {
                    return true;
                }
            } catch (RuntimeException | StackOverflowError refused) {
                // An honest equals may fail on fields that are null.
            }
        }
        return false;
    }

    private static String[] describe(Throwable error) {
        List<String> lines = new ArrayList<>();
        Throwable link = error;
        for (int depth = 0; link != null && depth < 5; depth++, link = link.getCause()) {
            lines.add((depth > 0 ? "Caused by: " : "") + link);
            Arrays.stream(link.getStackTrace())
                    .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|org\\.junit|org\\.assertj|sparkler)\\..*"))
                    .limit(MOST_FRAMES)
                    .forEach(frame -> lines.add("\tat " + frame));
        }
        String details = String.join("\n", lines);
        String message = error.getMessage() == null ? "" : error.getMessage().strip().replaceAll("\\s+", " ");
        if (error instanceof AssertionError) {
            return new String[] {"failed", message.isEmpty() ? "An assertion failed." : message, details};
        }
        String type = error.getClass().getSimpleName();
        return new String[] {"error", message.isEmpty() ? type : type + ": " + message, "Exception in thread \"main\" " + details};
    }

    private void say(String event, String... texts) {
        StringBuilder line = new StringBuilder(token + " " + event);
        for (String text : texts) {
            line.append(' ');
            for (byte b : text.substring(0, Math.min(text.length(), LONGEST_TEXT)).getBytes(StandardCharsets.UTF_8)) {
                line.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
            }
        }
        System.out.flush();
        try {
            out.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            throw new UncheckedIOException(closed);
        }
    }
}
