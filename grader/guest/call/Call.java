package sparkler;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Calls one method of the program. Its arguments are the folder of the program's classes and the
 * request. call.go describes the protocol. It has no nested class, so that it compiles to one file.
 */
public final class Call {
    private static final int MAX_DEPTH = 100;
    private static final int MOST_FRAMES = 20;
    /** Among overloads, the one that Java itself would choose for a literal comes first. */
    private static final List<Class<?>> LIKELIEST = List.of(int.class, long.class, double.class, String.class);

    private static String token;

    public static void main(String[] args) throws Exception {
        String[] request = Files.readString(Path.of(args[1])).split("\n", -1);
        token = request[0];
        int dot = request[1].lastIndexOf('.');
        String owner = request[1].substring(0, dot + 1);
        List<String> others = new ArrayList<>();
        List<Method> named = new ArrayList<>();
        for (Class<?> type : classesIn(Path.of(args[0]))) {
            if (!("." + type.getName().replace('$', '.') + ".").endsWith("." + owner)) {
                continue;
            }
            for (Method method : type.getDeclaredMethods()) {
                if (method.isSynthetic() || Modifier.isAbstract(method.getModifiers())) {
                    continue;
                } else if (method.getName().equals(request[1].substring(dot + 1))) {
                    named.add(method);
                } else {
                    others.add(owner + method.getName());
                }
            }
        }
        if (named.isEmpty()) {
            report("missing", encode(others, 0));
        }
        named.sort(Comparator.comparingInt(Call::unlikeliness));
        for (Method method : named) {
            Object[] values;
            try {
                values = arguments(method, List.of(request[3].split(" ")).iterator());
            } catch (IllegalArgumentException | ArithmeticException | ClassCastException unfit) {
                continue;
            }
            call(method, values, Integer.parseInt(request[2]));
        }
        Method method = named.get(0);
        StringBuilder signature = new StringBuilder();
        for (Type type : method.getGenericParameterTypes()) {
            signature.append(signature.length() > 0 ? ", " : "").append(type.getTypeName().replaceAll("\\w+\\.", ""));
        }
        report("signature", text(method.getName() + "(" + signature + ")"));
    }

    private static int unlikeliness(Method method) {
        int sum = 0;
        for (Class<?> type : method.getParameterTypes()) {
            sum += LIKELIEST.contains(type) ? LIKELIEST.indexOf(type) : type == Object.class ? 9 : 5;
        }
        return sum;
    }

    private static List<Class<?>> classesIn(Path folder) throws IOException, ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        if (!Files.exists(folder)) {
            return classes;
        }
        for (Object file : Files.walk(folder).sorted().toArray()) {
            String name = folder.relativize((Path) file).toString().replace('/', '.');
            if (name.endsWith(".class") && !name.endsWith("-info.class")) {
                classes.add(Class.forName(name.substring(0, name.lastIndexOf('.')), false, Call.class.getClassLoader()));
            }
        }
        return classes;
    }

    private static void call(Method method, Object[] values, int leaves) throws Exception {
        Object target = null;
        try {
            Class.forName(method.getDeclaringClass().getName());
            if (!Modifier.isStatic(method.getModifiers())) {
                Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
                constructor.setAccessible(true);
                target = constructor.newInstance();
            }
        } catch (NoSuchMethodException | InstantiationException none) {
            report("unfit", text("is not static, and its class has no constructor without parameters"));
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            reportError("unloadable", thrown.getCause());
        }
        method.setAccessible(true);
        say(FileDescriptor.out, "");
        try {
            Object result = method.invoke(target, values);
            String returned = method.getReturnType() == void.class ? "v" : encodeWhole(result);
            report("returned", returned, encodeWhole(Arrays.copyOf(values, leaves)));
        } catch (InvocationTargetException thrown) {
            reportError("raised", thrown.getCause());
        }
    }

    private static Object[] arguments(Method method, Iterator<String> words) {
        Type[] types = method.getGenericParameterTypes();
        int count = Integer.parseInt(words.next().substring(1));
        require(count == types.length);
        Object[] values = new Object[count];
        for (int i = 0; i < count; i++) {
            values[i] = decode(words, types[i]);
        }
        return values;
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }

    private static Class<?> erase(Type type) {
        if (type instanceof ParameterizedType) {
            return erase(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(erase(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        } else if (type instanceof WildcardType) {
            return erase(((WildcardType) type).getUpperBounds()[0]);
        }
        return type instanceof TypeVariable ? erase(((TypeVariable<?>) type).getBounds()[0]) : (Class<?>) type;
    }

    private static Type part(Type type, int i) {
        if (type instanceof GenericArrayType) {
            return ((GenericArrayType) type).getGenericComponentType();
        } else if (erase(type).isArray()) {
            return erase(type).getComponentType();
        }
        Type[] parts = type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : new Type[0];
        return i < parts.length ? parts[i] : Object.class;
    }

    /** Returns the first of options that a parameter of the type takes. */
    private static Object pick(Class<?> type, Object... options) {
        Class<?> boxed = type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0).getClass() : type;
        for (Object option : options) {
            if (boxed.isInstance(option)) {
                return option;
            }
        }
        throw new IllegalArgumentException();
    }

    @SuppressWarnings("unchecked")
    private static Object decode(Iterator<String> words, Type generic) {
        String word = words.next();
        String rest = word.substring(1);
        Class<?> type = erase(generic);
        switch (word.charAt(0)) {
            case 'n':
            case 'v':
                require(!type.isPrimitive());
                return null;
            case 't':
                return pick(type, rest.equals("1"));
            case 'i':
                BigInteger n = new BigInteger(rest);
                int bits = n.bitLength();
                return pick(type, bits < 32 ? (Object) n.intValue() : null, bits < 64 ? (Object) n.longValue() : null, n,
                        bits < 16 ? (Object) n.shortValue() : null, bits < 8 ? (Object) n.byteValue() : null,
                        n.doubleValue(), n.floatValue(), new BigDecimal(n));
            case 'd':
                double x = Double.parseDouble(rest);
                return pick(type, x, (float) x, Double.isFinite(x) ? new BigDecimal(rest) : null);
            case 'b':
                return pick(type, (Object) bytes(rest));
            case 's':
                String s = new String(bytes(rest), StandardCharsets.UTF_8);
                for (Object constant : type.isEnum() ? type.getEnumConstants() : new Object[0]) {
                    if (((Enum<?>) constant).name().equals(s)) {
                        return constant;
                    }
                }
                return pick(type, s, s.length() == 1 ? (Object) s.charAt(0) : null, s.toCharArray(), new StringBuilder(s));
            default:
        }
        int count = Integer.parseInt(rest);
        if (word.charAt(0) == 'm' && (count > 0 || Map.class.isAssignableFrom(type) || type == Object.class)) {
            Map<Object, Object> map = (Map<Object, Object>) pick(type, new LinkedHashMap<>(), new TreeMap<>());
            for (int i = 0; i < count; i += 2) {
                map.put(decode(words, part(generic, 0)), decode(words, part(generic, 1)));
            }
            return map;
        } else if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), count);
            for (int i = 0; i < count; i++) {
                Array.set(array, i, decode(words, part(generic, 0)));
            }
            return array;
        }
        Object likeliest = word.charAt(0) == 'e' ? new LinkedHashSet<>() : null;
        Collection<Object> items = (Collection<Object>) pick(type, likeliest, new ArrayList<>(), new LinkedHashSet<>(),
                new LinkedList<>(), new TreeSet<>(), new ArrayDeque<>());
        for (int i = 0; i < count; i++) {
            items.add(decode(words, part(generic, 0)));
        }
        return items;
    }

    private static byte[] bytes(String hex) {
        byte[] data = new byte[hex.length() / 2];
        for (int i = 0; i < data.length; i++) {
            data[i] = (byte) Integer.parseInt(hex, 2 * i, 2 * i + 2, 16);
        }
        return data;
    }

    private static String text(String value) {
        StringBuilder word = new StringBuilder("s");
        for (byte b : value.getBytes(StandardCharsets.UTF_8)) {
            word.append(Character.forDigit(b >> 4 & 15, 16)).append(Character.forDigit(b & 15, 16));
        }
        return word.toString();
    }

    private static String other(String description) {
        return "o" + text(description).substring(1);
    }

    private static String encodeWhole(Object value) {
        try {
            return encode(value, 0);
        } catch (RuntimeException unreadable) {
            return other("<a value that holds itself, or cannot be read>");
        }
    }

    private static String encode(Object value, int depth) {
        require(depth <= MAX_DEPTH);
        List<Object> items = new ArrayList<>();
        if (value == null) {
            return "n";
        } else if (value instanceof Boolean) {
            return (Boolean) value ? "t1" : "t0";
        } else if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
            return "d" + value;
        } else if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte || value instanceof BigInteger) {
            return "i" + value;
        } else if (value instanceof CharSequence || value instanceof Character) {
            return text(value.toString());
        } else if (value instanceof Enum) {
            return text(((Enum<?>) value).name());
        } else if (value instanceof Optional) {
            return encode(((Optional<?>) value).orElse(null), depth + 1);
        } else if (value instanceof Collection) {
            items.addAll((Collection<?>) value);
        } else if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                items.add(entry.getKey());
                items.add(entry.getValue());
            }
        } else if (value.getClass().isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(Array.get(value, i));
            }
        } else {
            return other("<" + value.getClass().getName() + " object>");
        }
        StringBuilder words = new StringBuilder(value instanceof Map ? "m" : value instanceof Set ? "e" : "l").append(items.size());
        for (Object item : items) {
            words.append(' ').append(encode(item, depth + 1));
        }
        return words.toString();
    }

    private static void reportError(String event, Throwable error) throws IOException {
        List<String> names = new ArrayList<>();
        for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
            names.add(type.getSimpleName());
        }
        StringBuilder details = new StringBuilder("Exception in thread \"main\" " + error);
        Arrays.stream(error.getStackTrace())
                .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|sparkler)\\..*"))
                .limit(MOST_FRAMES)
                .forEach(frame -> details.append("\n\tat ").append(frame));
        report(event, encode(names, 0), text(error.getMessage() == null ? "" : error.getMessage()), text(details.toString()));
    }

    private static void say(FileDescriptor stream, String line) throws IOException {
        System.out.flush();
        new FileOutputStream(stream).write((token + line + "\n").getBytes(StandardCharsets.UTF_8));
    }

    private static void report(String event, String... parts) throws IOException {
        say(FileDescriptor.err, "u" + (parts.length + 1) + " " + text(event) + " " + String.join(" ", parts));
        Runtime.getRuntime().halt(0);
    }
}
